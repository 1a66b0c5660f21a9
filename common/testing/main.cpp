// Google Test's main, ending in the same line as a driver.
#include <cstdio>

#include <gtest/gtest.h>

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    const int status = RUN_ALL_TESTS();
    const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
    if (!GTEST_FLAG_GET(list_tests)) {
        std::printf("%d passed, %d failed, %d skipped\n", tests.successful_test_count(),
                    tests.failed_test_count(), tests.skipped_test_count());
    }
    return status;
}
