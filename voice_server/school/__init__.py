"""What a school needs beyond the lessons: rosters, signing in, assignments and alerts."""
