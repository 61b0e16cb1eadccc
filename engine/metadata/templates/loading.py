"""The shipped templates, and a workspace's own."""

from pathlib import Path

from engine.errors import FaultyFile
from engine.metadata.templates.template import Template, read_template
from engine.tables import hint

_SHIPPED = Path(__file__).with_name("shipped")


def load_templates(folder: Path | None) -> tuple[Template, ...]:
    """Those that are in force. Raises FaultyFile."""
    return tuple(template for template in all_templates(folder) if template.enabled)


def all_templates(folder: Path | None) -> list[Template]:
    """The workspace's come first, and replace shipped ones with the same id."""
    shipped = {each.id: each for each in (read_template(path, shipped=True) for path in _files(_SHIPPED))}
    own: dict[str, Template] = {}
    for template in map(read_template, _files(folder) if folder else ()):
        if template.id in own:
            template.table.refuse(f"{own[template.id].file.name} has the id {template.id!r} too", "id")
        if "rule" not in template.table.values and template.id not in shipped:
            cause = f"there is no shipped template {template.id!r} to switch off; {hint(template.id, shipped)}"
            template.table.refuse(cause, "id")
        own[template.id] = template
    return [*own.values(), *(each for each in shipped.values() if each.id not in own)]


def _files(folder: Path) -> list[Path]:
    """Hidden files, and the lock files of editors, are passed over."""
    if folder.is_file():
        raise FaultyFile(f"{folder}: it is a file, and must be a folder of templates.")
    paths = (path for path in folder.rglob("*") if path.suffix.lower() in (".toml", ".xml") and path.is_file())
    return sorted((path for path in paths if not path.name.startswith((".", "~$"))), key=Path.as_posix)
