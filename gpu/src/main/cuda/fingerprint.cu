// SHA-256 (FIPS 180-4) of a shared prefix followed by each chunk of a batch. After a change, run gpu/build-ptx.
//
// A thread block is one warp, and each of its threads hashes one chunk. Threads that read their own chunks would touch 32
// cache lines with every load. So the warp fetches a line of each chunk together, eight threads to a line, and hands the
// lines to their owners through shared memory. The next lines are on their way while these are hashed.

constexpr unsigned WARP = 32;
constexpr unsigned BLOCK_BYTES = 64;
constexpr unsigned LINE_BYTES = 128;
constexpr unsigned QUAD_BYTES = sizeof(uint4);
constexpr unsigned QUADS_PER_BLOCK = BLOCK_BYTES / QUAD_BYTES;
constexpr unsigned QUADS_PER_LINE = LINE_BYTES / QUAD_BYTES;
constexpr unsigned LINES_PER_LOAD = WARP / QUADS_PER_LINE;

// Layout.java writes this header, then a table of chunks, longest first and filled up to whole warps, then their bytes.
// Offsets count from the header, and each is a multiple of LINE_BYTES.
struct alignas(LINE_BYTES) Header {
    uint4 prefix[QUADS_PER_BLOCK];
    unsigned prefixBytes;  // 0 or BLOCK_BYTES
    unsigned digestsOffset;
};

struct alignas(8) Chunk {
    unsigned offset;
    unsigned length;
};

static __device__ __forceinline__ unsigned rotate(unsigned word, unsigned bits) {
    return word >> bits | word << (32 - bits);
}

static __device__ __forceinline__ unsigned swapBytes(unsigned word) {
    return __byte_perm(word, 0, 0x0123);
}

static __device__ __forceinline__ void readBlock(const uint4* quads, unsigned (&words)[16]) {
#pragma unroll
    for (unsigned i = 0; i < QUADS_PER_BLOCK; i++) {
        const uint4 quad = quads[i];
        words[4 * i] = swapBytes(quad.x);
        words[4 * i + 1] = swapBytes(quad.y);
        words[4 * i + 2] = swapBytes(quad.z);
        words[4 * i + 3] = swapBytes(quad.w);
    }
}

// Puts the padding in the place of all but the first `kept` bytes. That number is negative in a block of padding alone.
static __device__ __forceinline__ void pad(unsigned (&words)[16], int kept, unsigned messageBytes) {
#pragma unroll
    for (int i = 0; i < 16; i++) {
        const int left = kept - 4 * i;
        if (left < 0) {
            words[i] = 0;
        } else if (left < 4) {
            words[i] = (words[i] & ~(0xffffffffu >> 8 * left)) | 0x80000000u >> 8 * left;
        }
    }
    if (kept < 56) {
        words[14] = messageBytes >> 29;
        words[15] = messageBytes << 3;
    }
}

// Unrolled in full, every index is a constant: the schedule stays in registers and the constants go into the code.
static __device__ __forceinline__ void compress(unsigned (&state)[8], unsigned (&w)[16]) {
    constexpr unsigned K[64] = {
        0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
        0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
        0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
        0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
        0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
        0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
        0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
        0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};
    unsigned a = state[0], b = state[1], c = state[2], d = state[3];
    unsigned e = state[4], f = state[5], g = state[6], h = state[7];
#pragma unroll
    for (unsigned i = 0; i < 64; i++) {
        if (i >= 16) {
            const unsigned x = w[(i - 15) % 16], y = w[(i - 2) % 16];
            w[i % 16] += (rotate(x, 7) ^ rotate(x, 18) ^ x >> 3) + w[(i - 7) % 16] +
                         (rotate(y, 17) ^ rotate(y, 19) ^ y >> 10);
        }
        const unsigned t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + K[i] + w[i % 16];
        const unsigned t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + t1;
        d = c, c = b, b = a, a = t1 + t2;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

// Loads the quad at `position` of each chunk that reaches that far.
static __device__ __forceinline__ void fetch(
    const char* batch, const Chunk (&chunks)[QUADS_PER_LINE], unsigned position, uint4 (&quads)[QUADS_PER_LINE]) {
#pragma unroll
    for (unsigned i = 0; i < QUADS_PER_LINE; i++) {
        if (position < chunks[i].length) {
            quads[i] = *reinterpret_cast<const uint4*>(batch + (chunks[i].offset + position));
        }
    }
}

extern "C" __global__ void __launch_bounds__(WARP) fingerprint(char* batch) {
    // The spare quad puts the lines of neighbouring threads in different banks.
    __shared__ uint4 lines[WARP][QUADS_PER_LINE + 1];

    const Header* header = reinterpret_cast<const Header*>(batch);
    const Chunk* table = reinterpret_cast<const Chunk*>(header + 1) + blockIdx.x * WARP;
    const unsigned lane = threadIdx.x;
    const unsigned length = table[lane].length;
    const unsigned prefixBytes = header->prefixBytes;
    // The padding takes at least 9 bytes, the last of which is at length + 8.
    const unsigned lastByte = length + 8;
    const unsigned lastByteInWarp = table[0].length + 8;

    const unsigned firstLine = lane / QUADS_PER_LINE, column = lane % QUADS_PER_LINE;
    Chunk fetched[QUADS_PER_LINE];
#pragma unroll
    for (unsigned i = 0; i < QUADS_PER_LINE; i++) {
        fetched[i] = table[firstLine + i * LINES_PER_LOAD];
    }
    uint4 quads[QUADS_PER_LINE] = {};
    fetch(batch, fetched, column * QUAD_BYTES, quads);

    unsigned state[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    unsigned words[16];
    if (prefixBytes != 0) {
        readBlock(header->prefix, words);
        compress(state, words);
    }

    for (unsigned line = 0; line <= lastByteInWarp; line += LINE_BYTES) {
#pragma unroll
        for (unsigned i = 0; i < QUADS_PER_LINE; i++) {
            lines[firstLine + i * LINES_PER_LOAD][column] = quads[i];
        }
        __syncwarp();
        fetch(batch, fetched, line + LINE_BYTES + column * QUAD_BYTES, quads);
#pragma unroll 1
        for (unsigned block = line; block < line + LINE_BYTES && block <= lastByte; block += BLOCK_BYTES) {
            readBlock(&lines[lane][(block - line) / QUAD_BYTES], words);
            if (block + BLOCK_BYTES > length) {
                pad(words, static_cast<int>(length - block), prefixBytes + length);
            }
            compress(state, words);
        }
        __syncwarp();
    }

    uint4* digest = reinterpret_cast<uint4*>(batch + header->digestsOffset) + 2 * (blockIdx.x * WARP + lane);
    digest[0] = uint4{swapBytes(state[0]), swapBytes(state[1]), swapBytes(state[2]), swapBytes(state[3])};
    digest[1] = uint4{swapBytes(state[4]), swapBytes(state[5]), swapBytes(state[6]), swapBytes(state[7])};
}
