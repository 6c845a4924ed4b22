ARGS = $(DATA) 40
DATA = ../../build/fashion-mnist
SCALE = -n 4 -- made-up 2
include ../../common/lab.mk

# The pictures come from Debian's package dataset-fashion-mnist. For a copy elsewhere, give PACKED=FOLDER.
PACKED = /usr/share/datasets/fashion-mnist
UNPACKED = $(foreach set,train t10k,$(DATA)/$(set)-images-idx3-ubyte $(DATA)/$(set)-labels-idx1-ubyte)
run profile: $(if $(filter $(DATA),$(ARGS)),$(UNPACKED))

$(UNPACKED):
	@test -f "$(PACKED)/$(@F).gz" || { echo 'The pictures are missing. Install them: sudo apt-get install dataset-fashion-mnist'; \
	    echo 'Or do without: make run ARGS="made-up 40"'; exit 2; }
	@mkdir -p $(@D) && gzip -dc "$(PACKED)/$(@F).gz" >$@.new && mv $@.new $@
