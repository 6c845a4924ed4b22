# `make handouts` renders the students' pages to build/handouts. The instructor's notes are left out.
.PHONY: handouts
handouts:
	@grader/tools/ship/site/render.sh
