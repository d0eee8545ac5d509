"""The platform: a folder for each feature, the web server and the command line."""
