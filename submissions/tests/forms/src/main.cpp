int blockSize = 64;

int main() {}
