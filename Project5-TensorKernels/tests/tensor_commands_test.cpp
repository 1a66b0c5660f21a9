#include "command_test.h"
#include "tensor_support.h"

namespace TensorKernels::Driver {
namespace {

class TensorCommands : public CommandTest {
protected:
    template <class T>
    std::string saved(const Tensor<T>& x) {
        return npy(x.shape, x.values);
    }

    const Tensor<double> planted_ = rebuild(randomCp<double>({8, 9, 10}, 3, 1));
};
GPULAB_ON_BOTH_DEVICES(TensorCommands);

TEST_P(TensorCommands, AminoAcidsReachThePublishedFits) {
    const auto amino = GpuLab::Testing::dataFile("tensors/amino.npy");
    if (!amino) {
        GTEST_SKIP() << "GPULAB_DATA_DIR does not hold the tensors";
    }
    const Json ofCp = jsonOf({"cp", *amino, "--rank", "1:3"});
    EXPECT_NEAR(ofCp["fits"][0]["fit"], 0.40325883, 1e-6);
    EXPECT_NEAR(ofCp["fits"][1]["fit"], 0.63631742, 1e-6);
    EXPECT_NEAR(ofCp["fit"], 0.97495148, 1e-6);
    EXPECT_EQ(ofCp["converged"], true);
    EXPECT_GT(ofCp["fits"][2]["core_consistency"], 99);
    EXPECT_GE(jsonOf({"tucker", *amino, "--rank", "3"})["fit"], 0.97553345);
    EXPECT_NEAR(jsonOf({"tucker", *amino, "--rank", "3", "--iterations", "50"})["fit"], 0.97553711,
                1e-8);
}

TEST_P(TensorCommands, RealTensorsWithGapsDecompose) {
    const auto il2 = GpuLab::Testing::dataFile("tensors/IL2_Response_Tensor.npy");
    const auto kinetic = GpuLab::Testing::dataFile("tensors/Kinetic.npy");
    const auto mask = GpuLab::Testing::dataFile("tensors/Kinetic_missing.npy");
    if (!il2 || !kinetic || !mask) {
        GTEST_SKIP() << "GPULAB_DATA_DIR does not hold the tensors";
    }
    const Json withNans = jsonOf({"cp", *il2, "--rank", "3"});
    EXPECT_EQ(withNans["missing"], 192);
    EXPECT_GT(withNans["fit"], 0.76);
    EXPECT_TRUE(holds(run({"cp", *il2, "--rank", "3"}).err, "components cancel"));
    const Json range = jsonOf({"cp", *il2, "--rank", "2:3", "--iterations", "500"});
    EXPECT_EQ(range["fits"][0]["cancels"], true);
    EXPECT_LT(jsonOf({"cp", *il2, "--rank", "3", "--non-negative"})["error"], 0.2505);
    EXPECT_EQ(jsonOf({"tucker", *il2, "--rank", "2"})["missing"], 192);
    EXPECT_NEAR(jsonOf({"cp", *kinetic, "--rank", "1"})["fit"], 0.85584593, 1e-7);
    const Json masked = jsonOf({"cp", *kinetic, "--rank", "1", "--mask", *mask});
    EXPECT_EQ(masked["missing"], 1754);
    EXPECT_GT(masked["fit"], 0.87);
}

TEST_P(TensorCommands, MaskedEntriesHaveNoSayAndAreRebuilt) {
    Tensor spoiled = planted_;
    std::vector<std::uint8_t> missing(spoiled.values.size());
    Doubles observed(missing.size(), 1);
    for (std::size_t i = 0; i < missing.size(); i += 7) {
        spoiled.values[i] = i % 2 == 0 ? 1e6 : HUGE_VAL;
        missing[i] = 1;
        observed[i] = 0;
    }
    const std::string x = saved(spoiled);
    for (const auto& [flag, mask] : {std::pair{"--mask", npy(spoiled.shape, missing)},
                                     {"--observed", npy(spoiled.shape, observed)}}) {
        EXPECT_EQ(jsonOf({"cp", x, "--rank", "3", flag, mask, "--rebuild"})["missing"], 103);
        EXPECT_TRUE(areNear(result("rebuilt", spoiled.shape), planted_.values, 1e-5));
    }
    EXPECT_TRUE(holds(
        run({"cp", saved(planted_), "--rank", "1", "--mask", npy(spoiled.shape, observed)}).err,
        "give it as --observed"));
    EXPECT_TRUE(refuses({"cp", x, "--rank", "3", "--mask", x}, "just True and False"));
    EXPECT_TRUE(
        refuses({"cp", x, "--rank", "3", "--mask", npy({720}, missing)}, "the mask is 720"));
    std::fill_n(spoiled.values.begin(), 720, 1);
    std::fill_n(spoiled.values.begin() + 90, 90, notANumber);
    EXPECT_TRUE(holds(run({"cp", saved(spoiled), "--rank", "1"}).err,
                      "along axis 0 are wholly missing, the first at 1"));
}

TEST_P(TensorCommands, ARangeIsTabulatedAndAToleranceEndsIt) {
    const std::string plot = folder_.path("fits.png");
    const Json json = jsonOf({"cp", saved(planted_), "--tolerance", "1e-12", "--plot", plot});
    EXPECT_EQ(json["ranks"], Json({3}));
    EXPECT_EQ(json["fits"].size(), 3U);
    EXPECT_EQ(json["tolerance_met"], true);
    EXPECT_EQ(json["compression"], 720.0 / 84);
    EXPECT_EQ(result("factor_2", {10, 3}).size(), 30U);
    EXPECT_TRUE(GpuLab::Files::readFile(plot).starts_with("\x89PNG"));
}

TEST_P(TensorCommands, FallingShortIsAWarningWithAResult) {
    const std::string x = saved(planted_);
    const auto early = run({"cp", x, "--rank", "3", "--iterations", "1"});
    EXPECT_EQ(early.status, 0);
    EXPECT_TRUE(holds(early.err, "warning: the fit was still rising"));
    EXPECT_TRUE(holds(early.out, "1, not converged"));
    EXPECT_EQ(result("weights", {3}).size(), 3U);
    EXPECT_TRUE(
        holds(run({"tt", x, "--rank", "2", "--tolerance", "1e-6"}).err, "misses --tolerance"));
    EXPECT_TRUE(holds(run({"tucker", x, "--rank", "9"}).err, "lowered to 8,9,9"));
    run({"cp", npy({1, 1, 1, 1}, Doubles{1}), "--rank", "1", "--rebuild"});
    EXPECT_TRUE(
        holds(run({"cp", x, "--rank", "1"}).err, "also holds rebuilt.npy, factor_3.npy, which"));
}

TEST_P(TensorCommands, FloatsStayFloatsUnlessTheToleranceIsTooFine) {
    const std::string x = saved(hilbertTensor<float>({6, 7, 8}));
    EXPECT_EQ(jsonOf({"tt", x, "--rank", "2,3", "--plot", folder_.path("p.png")})["ranks"],
              Json({2, 3}));
    EXPECT_EQ(result<float>("core_1", {2, 7, 3}).size(), 42U);
    EXPECT_LE(jsonOf({"tucker", x, "--tolerance", "1e-12"})["error"], 1e-12);
    EXPECT_EQ(result<double>("core", {6, 7, 8}).size(), 336U);
}

TEST_P(TensorCommands, BadUseIsNamedAndNothingIsWritten) {
    const std::string x = saved(planted_);
    for (const char* ranks : {"0", "3,", "x", "-1", "4:2", "1.5", "99999999999999999999"}) {
        EXPECT_TRUE(refuses({"cp", x, "--rank", ranks}, "--rank takes")) << ranks;
    }
    EXPECT_TRUE(refuses({"tucker", x, "--rank", "1:3"}, "--rank takes"));
    EXPECT_TRUE(refuses({"tucker", x, "--rank", "2,2"}, "1 rank or 3"));
    EXPECT_TRUE(refuses({"tt", x, "--rank", "2,2,2,2"}, "both must be 1"));
    EXPECT_TRUE(refuses({"tt", x}, "--rank or --tolerance"));
    EXPECT_TRUE(refuses({"tt", x, "--tolerance", "1"}, "relative error"));
    EXPECT_TRUE(refuses({"cp", x, "--rank", "1", "--plot", x}, "would overwrite"));
    EXPECT_TRUE(refuses({"cp", "--rank", "1"}, "needs a FILE"));
    EXPECT_TRUE(refuses({"cp", file("1 2\n3 4\n"), "--rank", "1"}, "decomposed by svd"));
    EXPECT_TRUE(refuses({"cp", npy({1, 1, 1}, Pairs{1}), "--rank", "1"}, "complex"));
    EXPECT_TRUE(
        refuses({"tt", npy({1, 1, 2}, Doubles{1, notANumber}), "--rank", "1"}, "cp can leave"));
    EXPECT_FALSE(std::filesystem::exists(folder_.path("out")));
}

} // namespace
} // namespace TensorKernels::Driver
