"""A regression test's report as JUnit XML, with one test case for each labelled document."""

import re
from typing import BinaryIO
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from scope_rules.measuring.regression import Report, Trial

_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_SUITE = "govharvest.scope"


def write_junit(report: Report, out: BinaryIO) -> None:
    suite = Element("testsuite", name=_SUITE)
    suite.extend(map(_case, report.trials))
    _write(suite, out)


def write_junit_error(cause: str, out: BinaryIO) -> None:
    """So that a scheduler never takes the report of an earlier test for this one's."""
    suite = Element("testsuite", name=_SUITE)
    SubElement(SubElement(suite, "testcase", classname=_SUITE, name="regression set"), "error", message=_text(cause))
    _write(suite, out)


def _case(trial: Trial) -> Element:
    case = Element("testcase", classname=f"{_SUITE}.{trial.label}", name=_text(trial.url))
    if not trial.answer.right:
        # What was wrong in the baseline too is known, and must not fail every run.
        tag = "failure" if trial.state == "regressed" else "skipped"
        fault = SubElement(
            case, tag, message=f"labelled {trial.label}, was {trial.before}, is now {trial.answer.scope}"
        )
        reasons = trial.decision.reasons if trial.decision else ()
        lines = (f"{each.weight:+g} {each.rule}: {each.found}" for each in reasons)
        fault.text = _text(trial.problem or "\n".join(lines))
    return case


def _write(suite: Element, out: BinaryIO) -> None:
    for name, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(name, str(len(list(suite.iter(tag)))))
    root = Element("testsuites")
    root.append(suite)
    indent(root)
    ElementTree(root).write(out, "utf-8", xml_declaration=True)


def _text(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
