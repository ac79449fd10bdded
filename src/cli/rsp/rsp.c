// `glow64 rsp`: runs microcode on its own.
#include "base/bits.h"
#include "cli/options/options.h"
#include "cli/rsp/rsp_watch.h"
#include "io/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ONE_SECOND = 62500000 }; // of a console's time

typedef struct {
    const char *imem, *dmem, *rdram, *dmem_out, *rdram_out;
    glow64_dma_rate dma_rate;
    uint64_t limit;
    bool trace, profile;
} rsp_options;

typedef struct {
    rsp_options options;
    glow64_rdram *rdram;
    glow64_rsp *rsp;
    uint32_t rdram_used; // up to the last byte that was loaded or written
    rsp_trace trace;
    rsp_profile profile;
} rsp_job;

static bool read_dma_rate(const char *text, void *to, glow64_error *error) {
    glow64_dma_rate *rate = to;
    if (strcmp(text, "ares") == 0 || strcmp(text, "console") == 0) {
        *rate = *text == 'a' ? GLOW64_DMA_RATE_ARES : GLOW64_DMA_RATE_CONSOLE;
        return true;
    }
    char *end;
    double bytes = strtod(text, &end);
    *rate = (glow64_dma_rate){0};
    if (!(bytes >= 0.01 && bytes <= GLOW64_RSP_MEMORY_SIZE) ||
        (*end && (*end != '+' || !cli_numbers(end + 1, "", &rate->setup_cycles))))
        return glow64_fail(error,
                           "expected ares, console, or from 0.01 to 4096 bytes per cycle, as in 5.55 or 5.55+27");
    rate->bytes_per_100_cycles = (uint32_t)(100 * bytes + 0.5); // NOLINT(bugprone-incorrect-roundings): it is positive
    return true;
}

static bool read_limit(const char *text, void *to, glow64_error *error) {
    return (cli_u64(text, to, error) && *(uint64_t *)to) || glow64_fail(error, "expected a whole number above 0");
}

static void on_dma(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    rsp_job *job = user;
    if (to_rdram && address < job->rdram->size)
        job->rdram_used = max32(job->rdram_used, min32(address + size, job->rdram->size));
    if (job->options.trace) rsp_trace_dma(&job->trace, job->rsp, address, size, to_rdram);
}

static void on_step(void *user, const glow64_rsp_step *step) {
    rsp_job *job = user;
    if (job->options.trace) rsp_trace_step(&job->trace, job->rsp, step);
    if (job->options.profile) rsp_profile_step(&job->profile, step);
}

static bool load_memory(glow64_rsp *rsp, uint32_t base, const char *path, const char *kind, glow64_error *error) {
    glow64_bytes image;
    if (!glow64_read_file(path, GLOW64_RSP_MEMORY_SIZE, kind, &image, error)) return false;
    bool is_elf = base && image.size >= 4 && memcmp(image.data, "\177ELF", 4) == 0;
    glow64_rsp_write_memory(rsp, base, image.data, image.size);
    free(image.data);
    return !is_elf ||
           glow64_fail(error, "%s is an ELF file; make %s of it with objcopy -O binary -j .text", path, kind);
}

static bool load_rdram(rsp_job *job, const char *path, glow64_error *error) {
    glow64_bytes image;
    if (!glow64_read_file(path, job->rdram->size, "an RDRAM image", &image, error)) return false;
    memcpy(job->rdram->bytes, image.data, image.size);
    job->rdram_used = image.size;
    free(image.data);
    return true;
}

static bool load_images(rsp_job *job, glow64_error *error) {
    const rsp_options *options = &job->options;
    return load_memory(job->rsp, GLOW64_RSP_IMEM, options->imem, "an IMEM image", error) &&
           (!options->dmem || load_memory(job->rsp, 0, options->dmem, "a DMEM image", error)) &&
           (!options->rdram || load_rdram(job, options->rdram, error));
}

static bool save_images(const rsp_job *job, glow64_error *error) {
    const rsp_options *options = &job->options;
    uint8_t dmem[GLOW64_RSP_MEMORY_SIZE];
    glow64_rsp_read_memory(job->rsp, 0, dmem, sizeof dmem);
    return (!options->dmem_out || glow64_write_file(options->dmem_out, dmem, sizeof dmem, error)) &&
           (!options->rdram_out || glow64_write_file(options->rdram_out, job->rdram->bytes, job->rdram_used, error));
}

static bool run(rsp_job *job, glow64_error *error) {
    if (!job->rdram || !job->rsp) return glow64_fail(error, "out of memory");
    if (!load_images(job, error)) return false;
    if (job->options.trace) rsp_trace_begin(&job->trace, job->rsp);
    uint64_t cycles = 0;
    bool stopped = glow64_rsp_run_to_break(job->rsp, 0, job->options.limit, &cycles, error);
    if (job->options.profile) rsp_profile_end(&job->profile, cycles);
    if (!stopped) return glow64_fail(error, "%s (--max-cycles sets the limit)", error->message);
    if (!save_images(job, error)) return false;
    printf("cycles %" PRIu64 "\n", cycles);
    return true;
}

exit_status command_rsp(int argc, char **argv) {
    rsp_job job = {.options.limit = ONE_SECOND};
    rsp_options *options = &job.options;
    const cli_option table[] = {
        {"dmem", 0, "FILE", "what DMEM starts with", cli_text, &options->dmem},
        {"rdram", 0, "FILE", "what the 8 MiB of RDRAM start with", cli_text, &options->rdram},
        {"dmem-out", 0, "FILE", "where to save DMEM", cli_text, &options->dmem_out},
        {"rdram-out", 0, "FILE", "where to save RDRAM, as far as it was loaded or written", cli_text,
         &options->rdram_out},
        {"trace", 0, NULL, "print each instruction, and the lanes that it changed", cli_flag, &options->trace},
        {"profile", 0, NULL, "print each instruction's cycles, stalls and DMA waits", cli_flag, &options->profile},
        {"dma-rate", 0, "RATE", "ares (the default), console, or bytes per cycle + cycles per transfer, as in 5.55+27",
         read_dma_rate, &options->dma_rate},
        {"max-cycles", 0, "N", "give up after this many cycles (default: 62500000, a console's second)", read_limit,
         &options->limit},
        {0},
    };
    const cli_syntax syntax = {"IMEM [options]",
                               "Runs microcode from PC 0 to break, and prints how many cycles it took.\n"
                               "Files are big-endian images at address 0; memory beyond their end is zero.",
                               table, 1, 1};
    options->imem = cli_parse(&syntax, argc, argv).words[0];

    job.rdram = glow64_rdram_create(GLOW64_RDRAM_8MIB);
    job.rsp = glow64_rsp_create(&(glow64_rsp_desc){
        .rdram = job.rdram,
        .dma_rate = options->dma_rate,
        .user = &job,
        .dma = on_dma,
        .step = options->trace || options->profile ? on_step : NULL,
    });
    glow64_error error;
    bool succeeded = run(&job, &error);
    glow64_rsp_destroy(job.rsp);
    glow64_rdram_destroy(job.rdram);
    return succeeded ? STATUS_OK : cli_fail("%s", error.message);
}
