# One image serves every lab.
FROM debian:12
COPY kit.tar.gz install.sh /opt/clinic-source/
RUN bash /opt/clinic-source/install.sh /opt/kernel-clinic
