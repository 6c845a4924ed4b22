# The kit's own set-up installs the rest, when the container is created.
FROM debian:trixie
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates clangd git make
