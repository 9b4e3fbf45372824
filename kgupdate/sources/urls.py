"""Tell URLs from paths and from one another, and keep their secrets."""

import re
from urllib.parse import parse_qsl, unquote, urlencode

_USER = re.compile(r"(?<=://)[^/?#]*@")
_SECRET_PARAMETER = re.compile(
    r"([?&][\w-]*(?:token|secret|password|api[_-]?key|auth|signature))=[^&#]*", re.IGNORECASE
)
_TRACKING_PARAMETER = re.compile(
    r"(utm|at|mc|ns|pk|mtm)_\w+|\w*clid|_ga|cmpid|ocid|ito|ref_src|smid|igshid|mkt_tok|guccounter",
    re.IGNORECASE,
)


def is_url(source: object) -> bool:
    return isinstance(source, str) and "://" in source


def is_on_the_web(url: str | None) -> bool:
    """Any other may be a local path, or a script."""
    return (url or "").lower().startswith(("http://", "https://"))


def without_secrets(url: str) -> str:
    """A password or token must reach neither a log nor the store."""
    return _SECRET_PARAMETER.sub(r"\1=hidden", _USER.sub("", url, count=1))


def page_address(url: str) -> str:
    """What the URLs of one page have in common, however they were shared: no scheme, "www." or tracking."""
    address, _, fragment = without_secrets(url.strip()).partition("://")[2].partition("#")
    place, _, query = address.partition("?")
    host, _, path = place.partition("/")
    kept = sorted(
        pair for pair in parse_qsl(query, keep_blank_values=True) if not _TRACKING_PARAMETER.fullmatch(pair[0])
    )
    route = fragment if fragment.startswith(("/", "!")) else ""  # some sites name their pages there
    return unquote(f"{host.lower().removeprefix('www.')}/{path.rstrip('/')}?{urlencode(kept, safe=' ')}#{route}")
