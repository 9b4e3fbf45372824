"""Turn dates as people write them into ISO 8601, as precise as is known. Today's date plays no part."""

from kgupdate.dates.fields import DateOrder, order_among, parse_date
from kgupdate.dates.parts import MONTHS, YEAR_IN_PROSE, in_words, last_day
from kgupdate.dates.phrases import resolve

__all__ = ["MONTHS", "YEAR_IN_PROSE", "DateOrder", "in_words", "last_day", "order_among", "parse_date", "resolve"]
