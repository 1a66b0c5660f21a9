#define WARP 32
const int defaultBlockSize{2 * WARP};
int blockSize;

int main() {
    blockSize = defaultBlockSize;
}
