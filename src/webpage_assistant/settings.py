"""The settings that the library, the command and both plugins share."""

from pydantic import BaseModel, ConfigDict, Field, field_validator

from webpage_assistant.links.hosts import parse_hosts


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
        "each with its subdomains; * for anywhere; empty for nowhere else.",
    )
    read_pdfs: bool = Field(
        default=False,
        title="Read PDFs",
        description="Read linked PDFs instead of advising to attach them. On or off.",
    )
    browser_url: str = Field(
        default="",
        pattern=r"^(wss?://\S+)?$",
        title="Browser URL",
        description="A Playwright server that renders pages which are blank without JavaScript. "
        "A ws:// or wss:// address, or empty for none.",
    )

    @field_validator("allowed_private_hosts", "blocked_hosts", "redirect_hosts")
    @classmethod
    def _check_hosts(cls, hosts: str) -> str:
        parse_hosts(hosts, subdomains=True)
        return hosts
