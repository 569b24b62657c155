"""The parts of a mail or a chat that hold no orders: headers, courtesies, signatures and quotations."""

import re

_FLAGS = re.IGNORECASE
SENDER = re.compile(
    r"from:.*@.*|.{1,60}?\s(?:[-—]\s)?"
    r"(?:today at|yesterday at|\d{1,4}[/.-]\d\d?[/.-]\d{1,4},?)\s\d\d?:\d\d(?:\s?[ap]m)?",
    _FLAGS,
)
"""Someone else's message begins."""
COURTESY = re.compile(
    r"(?:to|cc|reply-to):.*@.*|(?:date|sent|subject):.*|sent from my \w+(?: \w+)?|"
    r"(?:hi|hello|hey|dear)(?:(?: (?:all|everyone|there|gm))?[,!.]?|(?: [^\W\d]+){1,2}[,!])",
    _FLAGS,
)
FAREWELL = re.compile(
    r"(?:cheers|(?:many )?thanks|thank you|(?:best |kind )?regards|best(?: wishes)?|yours)"
    r"[,!.]*(?: (?P<name>.+))?",
    _FLAGS,
)
QUOTING = re.compile(r"[^>].*\bwrote:|-+ ?original message ?-+", _FLAGS)
"""An earlier message follows."""
