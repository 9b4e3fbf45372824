"""Ask Linux whose program is at the other end of a loopback connection.

No header tells a browser from a proxy that hides itself, but the kernel knows who opened the connection. It is asked by
sock_diag(7), as `ss` does. psutil reads every socket of the machine for that, which takes longer than a page.
"""

import os
import socket
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from typing import NamedTuple

Endpoint = tuple[IPv4Address | IPv6Address, int]

_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY = 4, 20
_ASK_FOR_ONE, _ASK_FOR_ALL = 0x001, 0x301
_LISTENING = 1 << 10
_HEADER = struct.Struct("=IHH8x")
"""nlmsghdr: length, type and flags."""
_QUESTION = struct.Struct("=BB2xI36s4xq")
"""inet_diag_req_v2: family, protocol, states, ends, and a cookie, which is -1 for any."""
_ENDS = struct.Struct("!HH16s16s")
_ANSWER = struct.Struct("=B3x36s24xII")
"""inet_diag_msg: family, ends, user and inode."""


class _Socket(NamedTuple):
    address: IPv4Address | IPv6Address
    user: int
    inode: int
    """0 once its program has closed it."""


def kernel_can_tell() -> bool:
    """Other systems can't, nor can some sandboxes."""
    with suppress(OSError), socket.create_server(("127.0.0.1", 0)):
        return sys.platform == "linux" and any(_sockets(socket.AF_INET))
    return False


def may_be_a_stranger(client: Endpoint, server: Endpoint) -> bool:
    """Whether the client is another user's program, or one that other machines can connect to, as a proxy is."""
    try:
        peer = _connection(client, server)
        if peer is None or peer.user != os.geteuid():
            return True
        listeners = [*_sockets(socket.AF_INET), *_sockets(socket.AF_INET6)]
        exposed = {one.inode for one in listeners if one.user == peer.user and not one.address.is_loopback}
        if not exposed:
            return False
        its_sockets = next((inodes for inodes in _sockets_by_process() if peer.inode in inodes), set())
        return bool(its_sockets & exposed) or _connection(client, server) != peer  # it may have hung up to hide
    except OSError:
        return True


def _connection(client: Endpoint, server: Endpoint) -> _Socket | None:
    family = socket.AF_INET if client[0].version == 4 else socket.AF_INET6
    ends = _ENDS.pack(client[1], server[1], client[0].packed, server[0].packed)
    return next((found for found in _sockets(family, ends) if found.inode), None)


def _sockets(family: int, ends: bytes | None = None) -> Iterator[_Socket]:
    """The TCP socket with these ends, or else all that listen."""
    question = _QUESTION.pack(family, socket.IPPROTO_TCP, _LISTENING, ends or b"", -1)
    header = _HEADER.pack(_HEADER.size + len(question), _SOCK_DIAG_BY_FAMILY, _ASK_FOR_ONE if ends else _ASK_FOR_ALL)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.send(header + question)
        answers = b""
        while True:
            answers = answers or kernel.recv(65_536)
            length, kind, _ = _HEADER.unpack_from(answers)
            if kind != _SOCK_DIAG_BY_FAMILY:  # the end, or "no such socket"
                return
            yield _socket_in(answers)
            if ends:
                return
            answers = answers[length:]


def _socket_in(answer: bytes) -> _Socket:
    family, ends, user, inode = _ANSWER.unpack_from(answer, _HEADER.size)
    _, _, address, _ = _ENDS.unpack(ends)
    if family == socket.AF_INET:
        return _Socket(ip_address(address[:4]), user, inode)
    return _Socket(IPv6Address(address).ipv4_mapped or IPv6Address(address), user, inode)


def _sockets_by_process() -> Iterator[set[int]]:
    """Their inodes. The newest process comes first, as it is often the client. Some can't be read."""
    for process in reversed([folder for folder in Path("/proc").iterdir() if folder.name.isdecimal()]):
        targets = []
        with suppress(PermissionError, FileNotFoundError, ProcessLookupError):
            for descriptor in (process / "fd").iterdir():
                with suppress(FileNotFoundError):
                    targets.append(str(descriptor.readlink()))
        yield {int(target[len("socket:[") : -1]) for target in targets if target.startswith("socket:[")}
