"""Prints real technical prose, a paragraph a line, from the API manuals that ship in botocore.

No sentence comes twice, even with other numbers or punctuation.
"""

import html
import re
from collections.abc import Iterator

from botocore.loaders import Loader

WANTED_BYTES = 3_000_000


def paragraphs() -> Iterator[str]:
    loader = Loader()
    for service in loader.list_available_services("service-2"):
        for shape in loader.load_service_model(service, "service-2")["shapes"].values():
            for documented in [shape, *shape.get("members", {}).values()]:
                for markup in re.findall("<p>(.*?)</p>", documented.get("documentation", "")):
                    yield " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def main() -> None:
    seen: set[str] = set()
    printed = 0
    for paragraph in paragraphs():
        # Plain sentences only, so that every file format carries the same text.
        if not re.fullmatch(r"[A-Z][A-Za-z0-9 ,.:;'-]{40,}\.", paragraph):
            continue
        sentences = [re.sub("[^a-z]", "", part) for part in paragraph.lower().split(". ")]
        if seen.isdisjoint(sentences):
            seen.update(sentences)
            print(paragraph)
            printed += len(paragraph)
            if printed > WANTED_BYTES:
                return


if __name__ == "__main__":
    main()
