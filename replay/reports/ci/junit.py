"""JUnit XML. An inconclusive case is an error and never a skip, which CI systems count as green."""

import re
from xml.etree import ElementTree

from replay.privacy import mask
from replay.reports.ci.cases import Suite
from replay.text import printable

_ELEMENTS = {"fail": "failure", "inconclusive": "error", "pass": "system-out"}
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def render(suite: Suite) -> str:
    verdicts = [case.verdict for case in suite.cases]
    totals = {"tests": len(verdicts), "failures": verdicts.count("fail"), "errors": verdicts.count("inconclusive")}
    attributes = {"name": suite.name} | {name: str(number) for name, number in totals.items()}
    root = ElementTree.Element("testsuites", attributes)
    parent = ElementTree.SubElement(root, "testsuite", attributes)
    for case in suite.cases:
        element = ElementTree.SubElement(parent, "testcase", classname=suite.name, name=printable(mask(case.name)))
        if case.notes:
            first = min(case.notes, key=lambda note: note.level)
            about = {} if case.verdict == "pass" else {"type": first.rule, "message": first.text}
            detail = ElementTree.SubElement(element, _ELEMENTS[case.verdict], about)
            detail.text = "\n".join(
                f"{note.place} {note.level}[{note.rule}] {note.text}".strip() for note in case.notes
            )
    ElementTree.indent(root)
    document = _NOT_XML.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + document.encode("ascii", "xmlcharrefreplace").decode()
