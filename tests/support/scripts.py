"""Behaviours for the stand-in model."""

from examples.stand_in import Reply, quote_sources


def calling(*rounds):
    """Makes one round's tool calls after another, then quotes its sources."""
    remaining = list(rounds)

    def respond(prompt):
        return Reply(calls=remaining.pop(0)) if remaining else quote_sources(prompt)

    return respond


def read_page(url, **arguments):
    return "read_web_page", {"url": url, **arguments}


def tool_replies(prompt):
    return [message["content"] for message in prompt.messages if message["role"] == "tool"]
