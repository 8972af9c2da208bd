import socket


class FakeResolver:
    """Each name has a list of answers; the last one repeats."""

    def __init__(self, answers):
        self.answers = {name: list(answer) for name, answer in answers.items()}
        self.lookups = []

    async def __call__(self, name):
        self.lookups.append(name)
        if name not in self.answers:
            raise socket.gaierror(socket.EAI_NONAME, "no such name")
        answers = self.answers[name]
        return (answers.pop(0) if len(answers) > 1 else answers[0]).split()
