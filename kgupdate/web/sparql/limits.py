"""What one query may cost, and the refusals of one that costs more."""

from dataclasses import dataclass
from http import HTTPStatus

from starlette.exceptions import HTTPException

MEGABYTE = 1_000_000
_BYTES_A_ROW = 1_000


@dataclass(frozen=True, slots=True)
class QueryLimits:
    seconds: float = 10
    megabytes: float = 20
    """Of the answer."""
    memory_megabytes: int = 1_000
    at_once: int = 3

    @property
    def answer_bytes(self) -> int:
        return int(self.megabytes * MEGABYTE)

    @property
    def rows_in_memory(self) -> int:
        """A server's memory can't be measured from here, so its rows are counted instead."""
        return self.memory_megabytes * MEGABYTE // _BYTES_A_ROW

    def out_of_time(self) -> HTTPException:
        message = f"the query timed out: the limit is {self.seconds:g} seconds"
        return HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, message)

    def too_large(self) -> HTTPException:
        message = f"the answer is larger than the limit of {self.megabytes:g} MB; ask for parts, by LIMIT and OFFSET"
        return HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)

    def out_of_memory(self) -> HTTPException:
        message = f"the query needs more than the limit of {self.memory_megabytes:,} MB of memory"
        return HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, message)

    def too_many_rows(self) -> HTTPException:
        message = f"the query would sort or collect more than the limit of {self.rows_in_memory:,} rows in memory"
        return HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, message)
