#!/usr/bin/env python3
"""Reads npc's C++ headers, and writes api.json and the C interface again. It needs clang and its Python module."""

import argparse
import sys

from headers import read_api
from model import API_FILE, ROOT, ApiError, from_json, to_json
from revisions import carry_on
from write_c import CWriter
from write_reflection import ReflectionWriter


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if anything is out of date")
    options = parser.parse_args()
    try:
        api = read_api()
        carry_on(from_json(API_FILE.read_text()), api)
        files = {API_FILE: to_json(api),
                 **{ROOT / "include/npc/c" / name: text for name, text in CWriter(api).headers().items()},
                 ROOT / "src/bindings/c/generated.cpp": CWriter(api).source(),
                 ROOT / "src/bindings/reflection/generated.cpp": ReflectionWriter(api).source()}
    except ApiError as error:
        sys.exit(f"The C++ API cannot be bound: {error}")
    for path, text in files.items():
        if path.exists() and path.read_text() == text:
            continue
        if options.check:
            sys.exit(f"{path.relative_to(ROOT)} is behind the C++ headers. Build the target update-bindings.")
        path.write_text(text)


if __name__ == "__main__":
    main()
