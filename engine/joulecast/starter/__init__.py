"""`joulecast init`: a first spec for the user's files, or an example project."""

from joulecast.starter.project import init_project

__all__ = ["init_project"]
