"""Prints a SAM template as the CloudFormation JSON that it expands to."""

import json
import sys
from pathlib import Path

from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator
from samtranslator.yaml_helper import yaml_parse


def expand(path: Path) -> dict[str, object]:
    template = yaml_parse(path.read_text(encoding="utf-8"))
    template["Globals"]["Function"]["CodeUri"] = "s3://bucket/code.zip"  # as `sam deploy` leaves it
    return Translator({}, Parser()).translate(template, {})


if __name__ == "__main__":
    json.dump(expand(Path(sys.argv[1])), sys.stdout)
