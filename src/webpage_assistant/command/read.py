"""`webpage-assistant read`"""

import asyncio
import json
import sys
from argparse import Namespace

from pydantic import ValidationError

from webpage_assistant.command.errors import CommandError
from webpage_assistant.composing.notes import READING_STATUS, finished_status
from webpage_assistant.composing.prompt import failure_sentence, source_block, source_of
from webpage_assistant.excerpting.excerpts import excerpt, part_characters
from webpage_assistant.reading.reader import Reader
from webpage_assistant.results import Failure, Page
from webpage_assistant.settings import Settings, problems_in

_USAGE_STATUS = 2


def run(options: Namespace) -> int:
    settings = _settings_from(options)
    if options.part < 1:
        raise CommandError("--part: parts count from 1", _USAGE_STATUS)
    if sys.stderr.isatty():
        print(f"{READING_STATUS}…", file=sys.stderr)
    results = asyncio.run(Reader(settings).read(options.urls))
    failures = [result for result in results if isinstance(result, Failure)]

    def text_of_page(page: Page) -> str:
        size = (
            part_characters(page, settings.part_tokens)
            if options.part_tokens
            else settings.max_characters_per_page
        )
        return excerpt(page, size, options.focus, options.part).text

    if options.json:
        records = [
            {"url": result.url, "title": result.title, "text": text_of_page(result)}
            if isinstance(result, Page)
            else {"url": result.url, "reason": result.reason, "detail": result.detail}
            for result in results
        ]
        print(json.dumps(records, indent=2))
    else:
        pages = [result for result in results if isinstance(result, Page)]
        for number, page in enumerate(pages, 1):
            print(source_block(number, source_of(page, text_of_page(page))))
        for failure in failures:
            print(f"Could not read: {failure_sentence(failure)}")
        if pages:
            print(finished_status(len(pages), []), file=sys.stderr)
    return 1 if failures else 0


def _settings_from(options: Namespace) -> Settings:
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
