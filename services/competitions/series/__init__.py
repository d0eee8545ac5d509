"""Series: points by place, added up over tournaments."""
