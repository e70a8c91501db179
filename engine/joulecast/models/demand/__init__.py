"""What `auto` and its members share: responses to weather, calendar and drivers, and their combination."""
