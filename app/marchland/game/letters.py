"""The parts of a mail or a chat that hold no orders: headers, courtesies, signatures and quotations."""

import re

SENDER = re.compile(
    r"from:.*@.*|.{1,60}?\s(?:[-—]\s)?"
    r"(?:today at|yesterday at|\d{1,4}[/.-]\d\d?[/.-]\d{1,4},?)\s\d\d?:\d\d(?:\s?[ap]m)?",
    re.IGNORECASE,
)
"""Someone else's message begins."""
COURTESY = re.compile(
    r"(?:to|cc|reply-to):.*@.*|(?:date|sent|subject):.*|sent from my \w+(?: \w+)?|"
    r"(?:hi|hello|hey|dear)(?:(?: (?:all|everyone|there|gm))?[,!.]?|(?: [^\W\d]+){1,2}[,!])",
    re.IGNORECASE,
)
FAREWELL = re.compile(
    r"(?:cheers|(?:many )?thanks|thank you|(?:best |kind )?regards|best(?: wishes)?|yours)"
    r"[,!.]*(?: (?P<name>.+))?",
    re.IGNORECASE,
)
QUOTING = re.compile(r"[^>].*\bwrote:|-+ ?original message ?-+", re.IGNORECASE)
"""An earlier message follows."""
