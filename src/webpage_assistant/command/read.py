"""`webpage-assistant read`

Most of its time goes into loading libraries. So the worker starts first and loads those for cleaning and
cutting, while this process loads those for fetching: hence the imports inside functions.
"""

import json
import os
import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from webpage_assistant.catalogue.english import ENGLISH
from webpage_assistant.command.errors import CommandError
from webpage_assistant.reading.worker_loop import Named
from webpage_assistant.reading.workers import shared_workers
from webpage_assistant.results import Failure, Page, UnreadableError

if TYPE_CHECKING:
    from webpage_assistant.settings import Settings

_USAGE_STATUS = 2
_CUT = Named("command.cutting", "cut")


def run(options: Namespace) -> int:
    if options.part < 1:
        raise CommandError("--part: parts count from 1", _USAGE_STATUS)
    shared_workers().warm_up()
    import asyncio

    settings = _settings_from(options)
    if sys.stderr.isatty():
        print(f"{ENGLISH.reading}…", file=sys.stderr)
    results = asyncio.run(_read_and_cut(options, settings))
    if options.json:
        _print_json(results)
    else:
        _print_as_for_the_model(results)
    return 1 if any(isinstance(result, Failure) for result in results) else 0


def _settings_from(options: Namespace) -> "Settings":
    # Looking for pydantic's plugins means opening every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    from pydantic import ValidationError

    from webpage_assistant.settings import Settings, problems_in

    given = {
        name: ",".join(value) if isinstance(value, list) else value
        for name, value in vars(options).items()
        if name in Settings.model_fields and value is not None
    }
    try:
        return Settings.model_validate(given)
    except ValidationError as error:
        name, problem = next(iter(problems_in(error).items()))
        raise CommandError(f"--{name.replace('_', '-')}: {problem}", _USAGE_STATUS) from None


async def _read_and_cut(options: Namespace, settings: "Settings") -> list[Page | Failure]:
    import asyncio

    from webpage_assistant.fetching.deadline import Deadline
    from webpage_assistant.reading.reader import Reader

    wish = settings.max_characters_per_page, options.part_tokens, options.focus, options.part

    async def cut(result: Page | Failure) -> Page | Failure:
        if isinstance(result, Failure):
            return result
        try:
            async with Deadline(settings.page_timeout_seconds) as deadline:
                shown: Page = await shared_workers().run(_CUT, result, *wish, deadline=deadline)
                return shown
        except UnreadableError as error:
            return error.failure(result.url)

    return await asyncio.gather(*map(cut, await Reader(settings).read(options.urls)))


def _print_json(results: list[Page | Failure]) -> None:
    records = [
        {"url": result.url, "title": result.title, "text": result.markdown}
        if isinstance(result, Page)
        else {"url": result.url, "reason": result.reason, "detail": result.detail}
        for result in results
    ]
    print(json.dumps(records, indent=2))


def _print_as_for_the_model(results: list[Page | Failure]) -> None:
    from webpage_assistant.composing.prompt import failure_sentence, source_block, source_of
    from webpage_assistant.composing.statuses import pages_read

    pages = [result for result in results if isinstance(result, Page)]
    for number, page in enumerate(pages, 1):
        print(source_block(number, source_of(page, page.markdown)))
    for result in results:
        if isinstance(result, Failure):
            print(ENGLISH.could_not_read.format(address=failure_sentence(result)))
    if pages:
        print(pages_read(len(pages), ENGLISH), file=sys.stderr)
