"""From the settings and the installed plug-ins to the extractors that run."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from importlib.metadata import entry_points
from pathlib import Path

from engine.entities.built_in import BUILT_IN
from engine.extractors.plan import Choice, Plan, Step
from engine.extractors.programs import OUTPUTS
from engine.extractors.running import loaded
from engine.plain import to_plain
from engine.reading.ocr import find_tesseract
from engine.runner import Workers
from engine.tables import nearest
from govharvest.errors import BadInput, WrongCall
from govharvest.pipeline.digests import digest, folder_digest, source_digest
from govharvest.workspace.settings import ExtractorSettings, Settings

GROUP = "govharvest.extractors"
_UNGATED = ("reading", "scholarly")


@dataclass(frozen=True)
class Setup:
    settings: Settings
    folder: Path  # of the settings file
    resources: Path | None = None  # a workspace's own templates and lists
    only: tuple[str, ...] = ()
    only_scholarly: bool = False


def installed() -> list[Choice]:
    """Finding them imports none of their code."""
    return [
        Choice(each.name.lower(), f"{each.module}:{each.attr}", each.dist.name, revision=each.dist.version)
        for each in entry_points(group=GROUP)
        if each.dist
    ]


def switched_on(setup: Setup) -> list[Choice]:
    configured = setup.settings.extractors
    ours = [name for name in BUILT_IN if name != "grobid" or setup.settings.grobid.url]
    choices = []
    for name in dict.fromkeys([*ours, *configured]):
        if (given := configured.get(name, ExtractorSettings())).enabled:
            choice, needs = _provider(name, given, setup), tuple(each.lower() for each in given.needs)
            gates = ("scholarly",) if setup.only_scholarly and name not in _UNGATED else ()
            shape = BUILT_IN[name][1] if name in BUILT_IN else None
            choices.append(
                replace(choice, needs=needs, gates=gates, seconds=given.seconds or choice.seconds, shape=shape)
            )
        elif not (name in BUILT_IN or given.command or given.plugin):
            _refuse_a_slip(name)
    return choices


def plan_of(setup: Setup, workers: Workers[None]) -> Plan:
    """A plug-in that cannot be loaded is found out now, and not once for each file."""
    choices = switched_on(setup)
    _check_known(setup.only, [choice.name for choice in choices])
    return Plan(map(_usable, loaded(workers, choices)), setup.only)


def keys_of(plan: Plan) -> dict[str, str]:
    """For each extractor, a digest of all that its result depends on, besides the file."""
    keys: dict[str, str] = {}
    for name, step in plan.steps.items():
        choice, inputs = step.choice, [keys[each] for each in plan.inputs(step)]
        keys[name] = digest(name, choice.target, step.version, step.code, choice.revision, choice.options, inputs)[:32]
    return keys


def _refuse_a_slip(name: str) -> None:
    """A plug-in that is switched off need not be installed, so only what is nearly a built-in name is refused."""
    if (meant := nearest(name, BUILT_IN)) and name not in (each.name for each in installed()):
        raise BadInput(f'[extractor.{name}] is switched off, but there is no such extractor; use "{meant}".')


def _usable(described: tuple[Choice, Step | str]) -> Step:
    choice, step = described
    if isinstance(step, str):
        raise BadInput(f'The extractor "{choice.name}" ({choice.provider}) cannot be used: {step}.')
    return step


def _check_known(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise WrongCall(f'No extractor "{name}" is switched on; these are: {", ".join(known)}.')


def _provider(name: str, given: ExtractorSettings, setup: Setup) -> Choice:
    if name == "text":
        raise BadInput('"text" is what `search` calls the full text; give [extractor.text] another name.')
    if given.command:
        return _program(name, given, setup.folder)
    if (given.output, given.filter, given.version) != ("text", False, "1"):
        raise BadInput(f"[extractor.{name}] has `output`, `filter` or `version`, which go only with a `command`.")
    if given.plugin or name not in BUILT_IN:
        found = _plug_in(given.plugin.lower() or name, name)
        return replace(found, name=name, own_name=found.name, options=given.options)
    if given.options:
        raise BadInput(f"[extractor.{name}] has `options`, and the built-in extractors take none.")
    return _built_in(name, setup)


def _plug_in(wanted: str, name: str) -> Choice:
    available = installed()
    found = list({each.target: each for each in available if each.name == wanted}.values())
    if len(found) > 1:
        packages = " and ".join(each.provider for each in found)
        raise BadInput(f'The packages {packages} each have a plug-in "{wanted}"; uninstall all but one.')
    if not found:
        meant = nearest(wanted, [*BUILT_IN, *(each.name for each in available)])
        remedy = f'use "{meant}"' if meant and meant != wanted else "install it beside govharvest, or give a `command`"
        raise BadInput(f'[extractor.{name}] is in the settings, but no plug-in "{wanted}" is installed; {remedy}.')
    return found[0]


def _program(name: str, given: ExtractorSettings, folder: Path) -> Choice:
    if given.plugin or given.options:
        raise BadInput(f"[extractor.{name}] has a `command`, which goes with neither `plugin` nor `options`.")
    if (output := given.output.lower()) not in OUTPUTS:
        raise BadInput(f"output in [extractor.{name}] must be one of {', '.join(OUTPUTS)}.")
    if name in BUILT_IN and not (given.filter if name == "scholarly" else output == "json"):
        missing = "filter = true" if name == "scholarly" else 'output = "json"'
        raise BadInput(f"[extractor.{name}] takes a built-in extractor's place, so it needs {missing}.")
    needs = [each.lower() for each in given.needs]
    options = {"command": list(given.command), "output": output, "version": given.version, "needs": needs}
    target = f"engine.extractors.programs:{'ProgramFilter' if given.filter else 'Program'}"
    return Choice(name, target, "program", options, {"folder": str(folder.absolute())})


def _built_in(name: str, setup: Setup) -> Choice:
    choice = Choice(name, BUILT_IN[name][0], "built in", revision=source_digest("engine"), is_ours=True)
    if name == "reading":  # it can cost hours of OCR, so its version is raised by hand
        tesseract, seconds = find_tesseract(setup.settings.reading.tesseract), setup.settings.reading.seconds_per_file
        revision = tesseract.setup if tesseract else ""
        return replace(choice, surroundings={"tesseract": to_plain(tesseract)}, revision=revision, seconds=seconds)
    if name == "header" and setup.resources:
        revision = digest(choice.revision, folder_digest(setup.resources))
        return replace(choice, surroundings={"resources": str(setup.resources.absolute())}, revision=revision)
    if name == "grobid":
        if not (grobid := setup.settings.grobid).url:
            raise BadInput("[extractor.grobid] is in the settings, but [grobid] has no url.")
        options, surroundings = {"url": grobid.url}, {"seconds": grobid.seconds}
        return replace(choice, options=options, surroundings=surroundings, revision=source_digest("engine.grobid"))
    return choice
