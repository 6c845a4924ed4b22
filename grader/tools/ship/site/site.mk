# `make handouts` renders the students' pages to build/handouts. The instructor's notes have a site of their own.
.PHONY: handouts instructor-site
handouts:
	@grader/tools/ship/site/render.sh

instructor-site: all
	@grader/tools/ship/site/render.sh instructor
