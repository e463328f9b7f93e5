"""Why the system refused something, in words that can be translated. Its own are English, or in its own language."""

import errno
import socket

from referee.messages import Message, _

_CAUSES = {
    _("the disk is full"): "ENOSPC EDQUOT",
    _("permission is denied"): "EACCES EPERM",
    _("the disk is read-only"): "EROFS",
    _("there is no such file or folder"): "ENOENT",
    _("a file is in the place of a folder"): "ENOTDIR EEXIST",
    _("it is a folder"): "EISDIR",
    _("the folder is not empty"): "ENOTEMPTY",
    _("the name is too long"): "ENAMETOOLONG",
    _("the file is too large for this disk"): "EFBIG",
    _("the disk has failed or was unplugged"): "EIO ENODEV ENXIO",
    _("another program is using it"): "EBUSY ETXTBSY EADDRINUSE",
    _("too many files are open"): "EMFILE ENFILE",
    _("there is not enough memory"): "ENOMEM",
    _("the connection was refused"): "ECONNREFUSED",
    _("the connection was cut"): "ECONNRESET ECONNABORTED EPIPE",
    _("no answer"): "ETIMEDOUT",
    _("that address cannot be reached"): "EHOSTUNREACH EHOSTDOWN ENETUNREACH ENETDOWN",
    _("that address is not this computer's"): "EADDRNOTAVAIL",
}
_BY_NUMBER = {getattr(errno, name): cause for cause, names in _CAUSES.items() for name in names.split()}
_OPEN_ELSEWHERE = (32, 33)
"""Windows' sharing and lock violations, which Python files under EACCES."""


def cause_of(error: Exception) -> Message:
    """A clause such as `the disk is full`, for an OSError or one of PyAV's: `_("Cannot save: {cause}.", cause=...)`."""
    number = getattr(error, "errno", None)
    if getattr(error, "winerror", None) in _OPEN_ELSEWHERE:
        number = errno.EBUSY
    if isinstance(error, socket.gaierror):
        number = errno.EHOSTUNREACH
    if number is None and isinstance(error, TimeoutError):
        number = errno.ETIMEDOUT
    if number in _BY_NUMBER:
        return _BY_NUMBER[number]
    return _("system error {code}", code=errno.errorcode.get(number or 0) or str(number or type(error).__name__))
