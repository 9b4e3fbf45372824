"""What of a URL may be shown to others."""

import re

_USER = re.compile(r"(?<=://)[^/?#]*@")
_SECRET_PARAMETER = re.compile(
    r"([?&][\w-]*(?:token|secret|password|api[_-]?key|auth|signature))=[^&#]*", re.IGNORECASE
)


def is_on_the_web(url: str | None) -> bool:
    """Any other may be a local path, or a script."""
    return (url or "").lower().startswith(("http://", "https://"))


def without_secrets(url: str) -> str:
    """A password or token must reach neither a log nor the store."""
    return _SECRET_PARAMETER.sub(r"\1=hidden", _USER.sub("", url, count=1))
