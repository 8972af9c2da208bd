"""The settings that the library, the command and both plugins share."""

import re

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from webpage_assistant.links.hosts import tidy_hosts

GROUPED_NUMBER = r"\d{1,3}(?:[,.'’ \u00a0\u202f]\d{3})+"


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    max_links: int = Field(
        default=5,
        ge=1,
        le=20,
        title="Max Links per Message",
        description="How many links of one message are opened. 1 to 20.",
    )
    page_timeout_seconds: int = Field(
        default=15,
        ge=5,
        le=60,
        title="Page Timeout (Seconds)",
        description="Time for one page: lookup, redirects, download and cleaning. 5 to 60.",
    )
    max_characters_per_page: int = Field(
        default=20_000,
        ge=1_000,
        le=200_000,
        title="Max Characters per Page",
        description="How much of one page the model gets. 1,000 to 200,000.",
    )
    max_input_tokens: int = Field(
        default=100_000,
        ge=1_000,
        title="Maximum Input Tokens",
        description="Budget for the whole prompt (Pipe) or for the pages alone (Filter). 1,000 or more.",
    )
    part_tokens: int = Field(
        default=2_000,
        ge=100,
        le=50_000,
        title="Tokens per Part",
        description="Size of one reply of the read_web_page tool. 100 to 50,000.",
    )
    ask_first: bool = Field(
        default=False,
        title="Ask First",
        description="Show a card that names the addresses before they are opened. On or off.",
    )
    allowed_private_hosts: str = Field(
        default="",
        title="Allowed Private Hosts",
        description="Internal hosts that may be read. Comma-separated hosts, host:port or ranges, "
        "such as wiki.corp, 10.1.0.0/16.",
    )
    blocked_hosts: str = Field(
        default="",
        title="Blocked Hosts",
        description="Never opened. Comma-separated hosts, each with its subdomains, or ranges.",
    )
    redirect_hosts: str = Field(
        default="*",
        title="Redirect Hosts",
        description="Where a redirect may lead, besides the link's own site. Comma-separated hosts, "
        "each with its subdomains; `*` for anywhere; `none` for nowhere else.",
    )
    read_pdfs: bool = Field(
        default=False,
        title="Read PDFs",
        description="Read linked PDFs instead of advising to attach them. On or off.",
    )
    browser_url: str = Field(
        default="",
        title="Browser URL",
        description="A Playwright server that renders pages which are blank without JavaScript. "
        "A ws:// or wss:// address, or empty for none.",
    )

    @field_validator("max_characters_per_page", "max_input_tokens", "part_tokens", mode="before")
    @classmethod
    def _without_grouping(cls, number: object) -> object:
        is_grouped = isinstance(number, str) and re.fullmatch(GROUPED_NUMBER, number.strip())
        return re.sub(r"\D", "", str(number)) if is_grouped else number

    @field_validator("allowed_private_hosts", "blocked_hosts", "redirect_hosts")
    @classmethod
    def _tidy_hosts(cls, hosts: str) -> str:
        return tidy_hosts(hosts)

    @field_validator("browser_url")
    @classmethod
    def _check_browser_url(cls, typed: str) -> str:
        url = typed.strip()
        if not re.fullmatch(r"(wss?://\S+)?", url):
            raise ValueError("must start with ws:// or wss://, as in ws://playwright:3000")
        return url


def problems_in(error: ValidationError) -> dict[str, str]:
    """Why each refused setting was refused, by its name."""
    return {
        str(problem["loc"][0]): re.sub(r"^(Value error, |Input )", "", problem["msg"])
        for problem in error.errors()
    }
