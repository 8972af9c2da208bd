"""`webpage-assistant build`"""

import json
from argparse import Namespace
from pathlib import Path

from webpage_assistant.command.bundling.plugins import PLUGINS
from webpage_assistant.command.errors import CommandError
from webpage_assistant.command.templates import TEMPLATES


def run(options: Namespace) -> int:
    contents = {plugin.path: plugin.source() for plugin in PLUGINS}
    contents |= {
        f"templates/{template['id']}.json": json.dumps([template], indent=2) + "\n" for template in TEMPLATES
    }
    for name, text in contents.items():
        path, data = Path(options.output, name), text.encode()
        if options.check:
            if not path.is_file() or path.read_bytes() != data:
                raise CommandError(f"{path} is out of date; run `webpage-assistant build`")
            continue
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except OSError as error:
            raise CommandError(f"cannot write {path}: {error.strerror}") from None
        print(f"Wrote {path} ({len(data) / 1000:.0f} KB)")
    return 0
