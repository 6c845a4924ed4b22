# Tango's own image, which has its autodriver, with the kit built into it. One image serves every lab.
ARG BASE=autograding_image
FROM $BASE
COPY kit.tar.gz install.sh /opt/clinic-source/
RUN bash /opt/clinic-source/install.sh /opt/kernel-clinic
