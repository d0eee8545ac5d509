"""What is said in a playing hall: announcements, and calls for the director.

These are people's words and decide nothing, so they live in ordinary tables and not in the log.
"""
