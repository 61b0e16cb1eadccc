"""Why a rule file is refused."""


class RuleError(Exception):
    """One sentence that names the file, the line or rule, and the cause."""
