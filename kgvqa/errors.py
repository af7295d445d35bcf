class KgvqaError(Exception):
    """Something the user can put right. The message is one line and says what."""


class InputError(KgvqaError):
    """This one photo or question cannot be used; others may be fine."""


class UnlabelledError(KgvqaError):
    """A data set lacks the answers to some of its questions."""
