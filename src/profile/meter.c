#include "profile/meter.h"

void glow64_meter_open(glow64_meter *self, const glow64_source *source) {
    *self = (glow64_meter){.source = *source, .options = *source->options};
    self->source.options = &self->options;
    self->options.clock = GLOW64_CLOCK_CONSOLE;
    glow64_error lack;
    if (source->kind == GLOW64_SOURCE_SCENE && !self->options.on_host)
        self->source.as_rom |= glow64_libdragon_installed(&lack);
    self->audit = glow64_allocated(audit_create(!self->source.as_rom));
}

void glow64_meter_close(glow64_meter *self) { audit_destroy(self->audit); }

glow64_rdp_observer glow64_meter_observer(glow64_meter *self) { return audit_observer(self->audit); }

void glow64_meter_rsp_dma(glow64_meter *self, uint32_t address, uint32_t size, bool to_rdram) {
    audit_rsp_dma(self->audit, address, size, to_rdram);
}

glow64_cost glow64_meter_read(glow64_meter *self, const glow64_frame *frame) {
    frame_audit work = self->work = audit_end_frame(self->audit, frame);
    if (!glow64_meter_has_cpu(self))
        return (glow64_cost){.rsp_ms = work.rsp_ms, .rdp_ms = work.rdp_ms, .frame_ms = work.rsp_ms + work.rdp_ms};
    return (glow64_cost){.has_cpu = true,
                         .cpu_ms = glow64_cycles_to_ms(frame->times.cpu),
                         .rsp_ms = glow64_cycles_to_ms(frame->times.rsp),
                         .rdp_ms = glow64_cycles_to_ms(frame->times.rdp),
                         .frame_ms = glow64_cycles_to_ms(frame->times.whole)};
}

char *glow64_describe_cost(const glow64_cost *cost) {
    if (!cost->has_cpu)
        return glow64_format("%.1f ms without the CPU, which only a ROM can time (RSP %.1f, RDP %.1f)", cost->frame_ms,
                             cost->rsp_ms, cost->rdp_ms);
    return glow64_format("%.1f ms (CPU %.1f, RSP %.1f, RDP %.1f)", cost->frame_ms, cost->cpu_ms, cost->rsp_ms,
                         cost->rdp_ms);
}
