"""Files to series, and what was known of them at an origin."""
