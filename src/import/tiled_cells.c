/* Tiled: a layer's cells, in each encoding. They are decoded a block at a time. */
#define ZLIB_CONST
#include "tiled.h"

#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum { BLOCK = 4096, MAX_ZSTD_WINDOW_LOG = 27 };

static map_item describe_gid(void *context, uint32_t gid) {
    tiled *tiled = context;
    return (map_item){.tile = cobble_tiled_find_tile(tiled, &tiled->tilesets, gid),
                      .flips = gid & (MAP_FLIP_DIAGONAL | MAP_FLIP_X | MAP_FLIP_Y)};
}

static void read_elements(map_cells *cells, node data) {
    node_cursor tiles = cobble_node_list(cells->job, data, "", "tile");
    for (node tile; cobble_node_next(cells->job, &tiles, &tile);) {
        uint32_t gid = (uint32_t)cobble_node_integer(cells->job, tile, "gid", 0, UINT32_MAX, 0);
        cobble_cells_add(cells, &gid, 1);
    }
}

static void read_csv(map_cells *cells, const char *text) {
    uint32_t gids[BLOCK];
    text = skip_spaces(text);
    for (size_t count = 0; *text; count = 0) {
        for (; count < BLOCK && *text; count++) {
            const char *start = text;
            uint64_t gid = 0;
            for (; is_digit(*text) && gid <= UINT32_MAX; text++)
                gid = gid * 10 + (uint64_t)(*text - '0');
            bool is_number = text != start && gid <= UINT32_MAX;
            text = skip_spaces(text);
            if (!is_number || (*text && *text != ',')) {
                cobble_job_fail(cells->job, "cell %llu is not a tile's GID: \"%.*s\"",
                                (unsigned long long)cells->taken + count + 1,
                                (int)fmin((double)strcspn(start, ",\r\n"), 20), start);
                return;
            }
            gids[count] = (uint32_t)gid;
            text = skip_spaces(text + (*text == ','));
        }
        if (!cobble_cells_add(cells, gids, count))
            return;
    }
}

static bool add_words(map_cells *cells, const uint8_t *bytes, size_t size) {
    if (size % 4)
        return cobble_job_fail(cells->job, "its data ends in the middle of a cell");
    uint32_t gids[BLOCK];
    while (size > 0) {
        size_t count = size / 4 < BLOCK ? size / 4 : BLOCK;
        for (size_t i = 0; i < count; i++, bytes += 4)
            gids[i] = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
                      (uint32_t)bytes[3] << 24;
        if (!cobble_cells_add(cells, gids, count))
            return false;
        size -= 4 * count;
    }
    return true;
}

static void read_deflated(map_cells *cells, const uint8_t *bytes, size_t size) {
    enum { EITHER_HEADER = 32 };
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)size};
    int status = inflateInit2(&stream, MAX_WBITS + EITHER_HEADER);
    while (status == Z_OK && !cells->job->status) {
        uint8_t block[4 * BLOCK];
        stream.next_out = block;
        stream.avail_out = sizeof block;
        status = inflate(&stream, Z_NO_FLUSH);
        if (status == Z_OK && stream.avail_out)
            status = Z_BUF_ERROR;
        if (status == Z_OK || status == Z_STREAM_END)
            add_words(cells, block, sizeof block - stream.avail_out);
    }
    if (status != Z_STREAM_END)
        cobble_job_stop(cells->job, status == Z_MEM_ERROR ? COBBLE_NO_MEMORY : COBBLE_BAD_FILE,
                        "its compressed data cannot be read: %s",
                        status == Z_BUF_ERROR ? "it is cut off"
                        : stream.msg          ? stream.msg
                                              : zError(status));
    inflateEnd(&stream);
}

static void read_zstd(map_cells *cells, const uint8_t *bytes, size_t size) {
    ZSTD_DCtx *stream = ZSTD_createDCtx();
    if (!stream) {
        cobble_job_stop(cells->job, COBBLE_NO_MEMORY, "out of memory");
        return;
    }
    ZSTD_DCtx_setParameter(stream, ZSTD_d_windowLogMax, MAX_ZSTD_WINDOW_LOG);
    ZSTD_inBuffer in = {bytes, size, 0};
    for (size_t more = 1; more && !cells->job->status;) {
        uint8_t block[4 * BLOCK];
        ZSTD_outBuffer out = {block, sizeof block, 0};
        more = ZSTD_decompressStream(stream, &out, &in);
        if (ZSTD_isError(more) || (more && out.pos < out.size))
            cobble_job_fail(cells->job, "its compressed data cannot be read: %s",
                            ZSTD_isError(more) ? ZSTD_getErrorName(more) : "it is cut off");
        else
            add_words(cells, block, out.pos);
    }
    ZSTD_freeDCtx(stream);
}

static bool decode_base64(tiled *tiled, const char *text) {
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t values[256] = {0}; /* One more than each digit's value. */
    for (uint8_t i = 0; i < 64; i++)
        values[(uint8_t)alphabet[i]] = (uint8_t)(i + 1);
    if (!JOB_RESERVE(tiled->job, tiled->bytes, strlen(text) / 4 * 3 + 3))
        return false;
    uint8_t *out = tiled->bytes.items;
    uint32_t bits = 0;
    for (int count = 0; *text; text++) {
        uint32_t value = values[(uint8_t)*text];
        if (value) {
            bits = bits << 6 | (value - 1);
            count += 6;
            if (count >= 8) {
                count -= 8;
                *out++ = (uint8_t)(bits >> count);
            }
        } else if (*text != '=' && !is_space(*text)) {
            return cobble_job_fail(tiled->job, "its data is not base64");
        }
    }
    tiled->bytes.count = (size_t)(out - tiled->bytes.items);
    return true;
}

static void read_base64(tiled *tiled, map_cells *cells, const char *text, const char *compression) {
    if (!decode_base64(tiled, text))
        return;
    if (!*compression)
        add_words(cells, tiled->bytes.items, tiled->bytes.count);
    else if (strcmp(compression, "zlib") == 0 || strcmp(compression, "gzip") == 0)
        read_deflated(cells, tiled->bytes.items, tiled->bytes.count);
    else if (strcmp(compression, "zstd") == 0)
        read_zstd(cells, tiled->bytes.items, tiled->bytes.count);
    else
        cobble_job_fail(tiled->job, "its compression \"%.40s\" is unknown", compression);
}

typedef struct packing {
    const char *encoding, *compression;
} packing;

/* `place` is a layer or a chunk. */
static void read_box(tiled *tiled, map_cells *cells, packing packing, node place, node data) {
    const int32_t limit = COBBLE_MAX_COORDINATE;
    job *job = tiled->job;
    const char *encoding = packing.encoding;
    const char *text = data.xml ? data.xml->text : json_string_value(data.json);
    cobble_box box;
    box.x = (int32_t)cobble_node_integer(job, place, "x", -limit, limit, 0);
    box.y = (int32_t)cobble_node_integer(job, place, "y", -limit, limit, 0);
    box.width = (int32_t)cobble_node_integer(job, place, "width", 0, COBBLE_MAX_CELLS, -1);
    box.height = (int32_t)cobble_node_integer(job, place, "height", 0, COBBLE_MAX_CELLS, -1);
    if (!cobble_cells_begin(cells, box))
        return;
    if (json_is_array(data.json))
        cobble_cells_add_json(cells, data.json);
    else if (!text)
        cobble_job_fail(job, "it has no data");
    else if (data.xml && !*encoding)
        read_elements(cells, data);
    else if (strcmp(encoding, "csv") == 0)
        read_csv(cells, text);
    else if (strcmp(encoding, "base64") == 0)
        read_base64(tiled, cells, text, packing.compression);
    else
        cobble_job_fail(job, "its encoding \"%.40s\" is unknown", encoding);
    cobble_cells_end(cells);
}

void cobble_tiled_cells(tiled *tiled, map_layer *layer, node entry) {
    job *job = tiled->job;
    map_cells cells = {.job = job, .layer = layer, .describe = describe_gid, .context = tiled};
    node data = cobble_node_child(entry, "data");
    node format = entry.xml ? data : entry;
    packing packing = {cobble_node_text(job, format, "encoding", ""),
                       cobble_node_text(job, format, "compression", "")};
    node_cursor chunks = cobble_node_list(job, format, "chunks", "chunk");
    for (node chunk; cobble_node_next(job, &chunks, &chunk);)
        read_box(tiled, &cells, packing, chunk,
                 chunk.xml ? chunk : cobble_node_child(chunk, "data"));
    bool is_chunked = chunks.array || node_exists(cobble_node_child(format, "chunk"));
    /* An empty layer of an infinite map has a data element with nothing in it. */
    bool is_blank =
        tiled->infinite &&
        (!node_exists(data) || (data.xml && !data.xml->first && !*skip_spaces(data.xml->text)));
    if (!is_chunked && !is_blank)
        read_box(tiled, &cells, packing, entry, data);
}
