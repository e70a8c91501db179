"""The `calendar` section."""

from joulecast.spec.fields import Many, Name, Options


class Calendar(Options):
    holidays: Many[Name] = ()
