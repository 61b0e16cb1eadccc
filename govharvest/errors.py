"""Why a command stops. Each message is one plain sentence that names the input, the fault and the remedy."""


class GovharvestError(Exception):
    status = 1


class WrongCall(GovharvestError):
    status = 2


class NotFound(WrongCall):
    """The workspace holds nothing of that name."""


class BadInput(GovharvestError):
    """A list, a catalog file, a rule file or the settings cannot be used."""

    status = 3


class SourceFailed(GovharvestError):
    """A start address, folder or archive could not be harvested."""

    status = 4


class WorkspaceUnusable(GovharvestError):
    status = 5


class WorkspaceBusy(GovharvestError):
    status = 6


class GreedyTemplate(GovharvestError):
    """`templates test` found a template that steals a document or spoils a field."""

    status = 7


class Regression(GovharvestError):
    """`rules test` found a document that was right and is now wrong, or had nothing to test."""

    status = 8


class CrawlHalted(GovharvestError):
    """A crawl had to pause, for want of disk or because a host is down. It can go on."""

    status = 9


class DamageFound(GovharvestError):
    """`verify` or `package` found stored bytes that are not what they were."""

    status = 10


class Conflict(GovharvestError):
    """Another person, or a run, has changed it since it was read, so nothing was recorded."""

    status = 11


class Stopped(GovharvestError):
    """`entities` was asked to stop, and has finished the files that it had begun."""

    status = 12


class Unhealthy(GovharvestError):
    """A scheduled task has failed, or a check has found something overdue or missing."""

    status = 13
