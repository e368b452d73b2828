"""A run as JUnit XML. Only `pass` counts as passed: what was not decided is skipped."""

import re
from collections import defaultdict
from xml.etree import ElementTree

from syclspec.model import Outcome, Result, Run

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def render(run: Run) -> str:
    root = ElementTree.Element("testsuites", name="syclspec")
    by_extension: dict[str, list[Result]] = defaultdict(list)
    for result in run.results:
        by_extension[result.extension].append(result)
    for name, results in by_extension.items():
        suite = ElementTree.SubElement(root, "testsuite", name=name)
        suite.extend([_case(result) for result in results])
    problems = [
        (f"{f.file}:{f.line}" if f.file else f.rule, f"{f.message} {f.remedy}")
        for f in (*run.unreadable, *run.incomplete)
    ]
    problems += ((refusal.partition(":")[0], refusal) for refusal in run.refusals)
    problems += [("interrupted", "The run did not finish.")] if run.interrupted else []
    if problems:
        suite = ElementTree.SubElement(root, "testsuite", name="syclspec")
        for name, message in problems:
            case = ElementTree.SubElement(suite, "testcase", classname="syclspec", name=name)
            ElementTree.SubElement(case, "error", message=message)
    totals = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for element in (root, *root):
        for attribute, tag in totals.items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(root)
    xml = _NOT_XML.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{xml}\n'


def _case(result: Result) -> ElementTree.Element:
    name = f"{result.id} [{result.device}]" if result.device else result.id
    name += " [reference header]" if result.reference else ""
    case = ElementTree.Element("testcase", classname=result.extension, name=name)
    if result.spec:
        case.attrib |= {"file": result.spec.file, "line": str(result.spec.line)}
    if result.outcome is Outcome.PASS:
        return case
    tag = "failure" if result.outcome is Outcome.FAIL and not result.known else "skipped"
    label = "known failure" if result.known else result.outcome.value
    first_line = result.message.strip().partition("\n")[0]
    verdict = ElementTree.SubElement(case, tag, type=label, message=f"{label}: {first_line}")
    sides = (("spec", result.spec), ("found", result.implementation))
    extras = (("inputs", result.inputs), ("repeat", result.repeat), ("reason", result.known_reason))
    verdict.text = "\n".join(
        [
            result.message,
            *(f"{side}: {e.file}:{e.line}: {e.text}" for side, e in sides if e),
            *(f"{word}: {text}" for word, text in extras if text),
        ]
    )
    return case
