#include "rsp/blocks/pipeline.h"

bool glow64_rsp_pairs(const rsp_pipeline *pipeline, const rsp_instruction *first, const rsp_instruction *second) {
    if (pipeline->alone || first->traits & (BRANCHES | BREAKS)) return false;
    if (!((first->traits ^ second->traits) & IN_VECTOR_UNIT)) return false;
    if ((first->traits | second->traits) & NEVER_WAITS) return true;
    uint32_t touched = second->reads.vectors | second->writes.vectors;
    if (second->traits & SEEMS_TO_READ_VS) touched |= 1U << field_vs(second->word);
    if (second->traits & SEEMS_TO_READ_VD && first->traits & MISLEADS_VNOP) touched |= 1U << field_vd(second->word);
    return !(first->writes.vectors & touched) &&
           !(first->writes.controls & (second->reads.controls | second->writes.controls));
}

static void advance(rsp_pipeline *pipeline, uint32_t vectors_written, uint32_t scalars_loaded, bool loaded) {
    *pipeline = (rsp_pipeline){
        .vectors_written = {vectors_written, pipeline->vectors_written[0], pipeline->vectors_written[1]},
        .scalars_loaded = {scalars_loaded, pipeline->scalars_loaded[0]},
        .loaded = {loaded, pipeline->loaded[0]},
        .alone = pipeline->alone,
    };
}

static bool must_wait(const rsp_pipeline *pipeline, const rsp_instruction *instruction) {
    const uint32_t *vectors = pipeline->vectors_written, *scalars = pipeline->scalars_loaded;
    return instruction->reads.vectors & (vectors[0] | vectors[1] | vectors[2]) ||
           instruction->reads.scalars & (scalars[0] | scalars[1]) ||
           (instruction->traits & STORES && pipeline->loaded[1]);
}

int glow64_rsp_issue(rsp_pipeline *pipeline, const rsp_instruction *group, unsigned count) {
    static const rsp_instruction unseen = {0};
    const rsp_instruction *first = group, *last = group + count - 1;
    if (first->traits & NEVER_WAITS) first = &unseen;
    if (last->traits & NEVER_WAITS) last = &unseen;
    int stalls = 0;
    for (; must_wait(pipeline, first) || must_wait(pipeline, last); stalls++) advance(pipeline, 0, 0, false);

    // Only a load's scalar result comes late: the others are forwarded.
    uint32_t traits = first->traits | last->traits;
    uint32_t scalars_loaded = traits & LOADS ? first->writes.scalars | last->writes.scalars : 0;
    advance(pipeline, first->writes.vectors | last->writes.vectors, scalars_loaded, traits & LOADS);
    pipeline->alone = (traits & (BRANCHES | BREAKS)) != 0;
    return stalls;
}

void glow64_rsp_refetch(rsp_pipeline *pipeline, uint32_t target) {
    advance(pipeline, 0, 0, false);
    if (target % 8) pipeline->alone = true; // IMEM is read eight aligned bytes at a time
}
