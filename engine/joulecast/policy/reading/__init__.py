"""From files, folders and web pages to records of text."""
