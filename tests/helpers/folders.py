"""Reading and forging proof folders."""

import json

from gadgetry.checker.folder import digest


def manifest_of(folder):
    return json.loads((folder / "manifest.json").read_text())


def write_manifest(folder, manifest):
    (folder / "manifest.json").write_text(json.dumps(manifest))


def forge(folder, name, text):
    """Change a file as a forger would, who also mends its digest."""
    (folder / name).write_bytes(text.encode())
    if name != "manifest.json":
        manifest = manifest_of(folder)
        manifest["files"][name] = digest(text.removeprefix("\ufeff").replace("\r\n", "\n"))
        write_manifest(folder, manifest)


def said(result, words):
    return any(words in claim for claim in result.claims)
