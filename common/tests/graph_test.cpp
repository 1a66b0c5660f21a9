#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <gpulab/error.h>
#include <gpulab/files/graph.h>
#include <gpulab/files/npy.h>
#include <gpulab/philox.h>
#include <gpulab/testing/testing.h>

namespace GpuLab::Files {
namespace {

Graph parseGraph(const std::string& text, const std::string& name,
                 const GraphOptions& options = {}) {
    return readGraph({name, text}, options);
}

// Such as "edges 3: 1-2 2-5".
std::string outline(const std::string& text, const GraphOptions& options = {}) {
    const Graph graph = parseGraph(text, "g", options);
    std::string shown = graphFormatNames.at(static_cast<std::size_t>(graph.format)) +
                        (" " + std::to_string(graph.ids.count) + ":");
    for (const Edge& edge : graph.edges) {
        shown += " " + graph.ids.textOf(edge.from) + "-" + graph.ids.textOf(edge.to);
    }
    return shown;
}

void expectNoGraph(const std::string& text, const std::string& cause,
                   const GraphOptions& options = {}) {
    EXPECT_TRUE(Testing::throwsWith<InputError>([&] { parseGraph(text, "g", options); }, cause))
        << text;
}

std::string notesOn(const std::string& text, const GraphOptions& options = {}) {
    const Graph graph = parseGraph(text, "g", options);
    std::string all;
    for (const std::string& note : graph.account.notes) {
        all += note + "\n";
    }
    return all;
}

TEST(EdgeList, ReadsTheSameHoweverItWasSaved) {
    for (const char* text :
         {"7 20\n20 5\n", "sep=,\n7 20\n20 5\n", "# a\r\n7\t20\r\n\r\n20 5",
          "% sym unweighted\n% 2 3 3\n  7   20 1 99\n20 5 1 98\n", "\xEF\xBB\xBFx,y\r7,20\r20,5\r",
          "Calls in May\n\nwho;whom;weight\n7;20;0,5\n20;5;1,5\n;;\n",
          "id,Target,weight,Source\n1,20,3,7\n2,5,3,20\n", ",a,b\n0,7,20\n1,20,5\n",
          "\ta\tb\n0\t7\t20\n1\t20\t5\n", "\"a\" \"b\"\n\"1\" 7 20\n\"2\" 20 5\n",
          "\"7\",\"20\",\"x\ny\"\n20, 5, z # ok\n", "7.0e+00 2.0e+01\n20.0 5\n",
          "7 20 {'weight': 3, 'a': 1}\n20 5 {'weight': 1, 'a': 2}\n",
          "from|to\n7|20\nfrom|to\n20|5\n", "u,v\n7,20\n3,NA\n,4\n20,5\n"}) {
        EXPECT_EQ(outline(text), "edges 3: 7-20 20-5") << text;
    }
    EXPECT_EQ(outline(""), "edges 0:");
    EXPECT_EQ(outline("source,target\n"), "edges 0:");
    EXPECT_EQ(outline(formatNpy({{3, 2}, std::vector{7, 20, 20, 5, 5, 5}})),
              "edges 3: 7-20 20-5 5-5");
    EXPECT_EQ(outline("w,a,b\n9,7,20\n", {.from = "A", .to = "3"}), "edges 2: 7-20");
    EXPECT_EQ(parseGraph("1,2\n3,NA\n,4\n", "g").dropped, 2U);
}

TEST(EdgeList, TakesNamesAndSaysWhatIsInDoubt) {
    EXPECT_EQ(outline("from,to\nNew York,\"Rome, IT\"\nOslo,New York\n"),
              "edges 3: New York-Rome, IT Oslo-New York");
    EXPECT_EQ(outline("c d\nd e\n"), "edges 3: c-d d-e");
    EXPECT_EQ(outline("a b km\nx y 1\ny z 2\n"), "edges 3: x-y y-z");
    EXPECT_EQ(outline("cat dog\nx y\n", {.text = {.headerLine = 1}}), "edges 2: x-y");
    EXPECT_TRUE(Testing::holds(notesOn("cat dog\nx y\n"), "--header 1"));
    EXPECT_TRUE(Testing::holds(notesOn("1 2\n3 4\n5 6x\n"), "g:3: \"6x\""));
    EXPECT_TRUE(Testing::holds(notesOn("5 3\n1 2\n3 4\n4 5\n"), "counts the vertices"));
    const VertexIds ids = parseGraph("b 10\n007 9\n-1 B\n7 b\n", "g").ids;
    EXPECT_EQ(ids.names, (std::vector<std::string>{"-1", "7", "9", "10", "007", "B", "b"}));
    EXPECT_EQ(ids.find("007"), 4U);
    EXPECT_EQ(ids.find("c"), std::nullopt);
}

TEST(EdgeList, TellsEndsFromWhatSurroundsThem) {
    for (const char* text : {"k l {'w': 4, 'c': 1}\nm n {'w': 4, 'c': 1}\n", "k,l,x;y\nm,n,x;y\n",
                             "k l 0,5\nm n 1,5\n", "k -> l\nm -> n\n", "src_ip,dst_ip\nk,l\nm,n\n",
                             "Gene1\tGene2\nk\tl\nm\tn\n", "Unnamed: 0,p,q\n0,k,l\n1,m,n\n"}) {
        EXPECT_EQ(outline(text), "edges 4: k-l m-n") << text;
    }
    EXPECT_EQ(outline("from to\n0 1 5\n1 2 7\n"), "edges 3: 0-1 1-2");
    EXPECT_EQ(outline("g h\ni j\nk l\n"), "edges 6: g-h i-j k-l");
    EXPECT_EQ(outline("v1 v2\nv3 v4\n"), "edges 4: v1-v2 v3-v4");
    EXPECT_EQ(outline("1 2\n3 4 7 8 9\n", {GraphFormat::EdgeList}), "edges 4: 1-2 3-4");
    EXPECT_EQ(outline("0 1\n1.0e+400 5\n"), "edges 4: 0-1 1.0e+400-5");
    EXPECT_EQ(outline("from,to\n#a,#b\n", {.text = {.hasComments = false}}), "edges 2: #a-#b");
    EXPECT_EQ(outline("a;b,c\n", {.text = {.separator = ','}}), "edges 2: a;b-c");
    EXPECT_TRUE(Testing::holds(notesOn("from,to\n#a,#b\nc,d\n"), "--no-comments"));
    EXPECT_TRUE(Testing::holds(notesOn("who,boss,start,end\na,b,1,2\n"), "--from"));
    expectNoGraph("a b c d\nb a\ne f g\n", "adjacency list");
    expectNoGraph("(1, 2)\n(2, 3)\n", "printed list");
    expectNoGraph("just\nwords\n", "g:1: \"just\" has no column 2");
    expectNoGraph("1 2;\n2 3;\n", "mark");
    expectNoGraph("from,to\n,a\n", "no row has both");
}

TEST(EdgeList, AHeaderThatNamesTheEndsWins) {
    for (const char* text :
         {"source,target\nk,l\nSource,Target\nm,n\n", "from,to,year\nk,l,unknown\nm,n,2001\n",
          "from,to,weight\n,,km\nk,l,1\nm,n,2\n", "Roads,\nOwner,Lab\nfrom,to\nk,l\nm,n\n",
          "from to note\nk l\nm n new\n", "k,l # first\nm,n\n", "from,to\n#N/A,x\nk,l\nm,n\n"}) {
        EXPECT_EQ(outline(text), "edges 4: k-l m-n") << text;
    }
    EXPECT_EQ(outline("from,to\nk,l\n1,2\n3,4\n5,6\n"), "edges 8: k-l 1-2 3-4 5-6");
    EXPECT_TRUE(Testing::holds(notesOn("from,to\na,b\nto,from\n"), "vertices too"));
}

TEST(EdgeList, PrefersThePlainNamesOfTheEndsAndNotesASecondPair) {
    EXPECT_EQ(outline("source_type,target_type,source,target\nx,x,k,l\nx,y,m,n\n"),
              "edges 4: k-l m-n");
    EXPECT_TRUE(Testing::holds(notesOn("src_port,dst_port,src_ip,dst_ip\n1,2,k,l\n"), "--from"));
    EXPECT_EQ(notesOn("src_ip,dst_ip,bytes\nk,l,3\n"), "");
    EXPECT_TRUE(Testing::holds(notesOn("from,to\n##a,##b\nc,d\n"), "--no-comments"));
}

TEST(GraphFormats, NeighboursSayWhatMayBeMisread) {
    const GraphOptions list{GraphFormat::Adjacency};
    EXPECT_TRUE(Testing::holds(notesOn("0:1,2\n1:2,3\n", list), "\"0:1\" as one vertex"));
    EXPECT_TRUE(Testing::holds(notesOn("a->b\nb->c\n", list), "\"a->b\" as one vertex"));
    EXPECT_TRUE(Testing::holds(notesOn("who,friends\n1,2,3\n2,4\n", list), "--header 1"));
    EXPECT_EQ(outline("id,neighbors\n1,2,3\n", list), "adjacency 3: 1-2 1-3");
    EXPECT_EQ(notesOn("a b c\nb d\n", list), "");
    EXPECT_EQ(outline("# by\thand\na pp b\t\nc pp d\n", {GraphFormat::Sif}), "sif 4: a-b c-d");
    EXPECT_EQ(outline(",a,b\na,0,5\nb,0,3\n"), "matrix 2: a-b b-b");
}

TEST(EdgeList, AccountsForEveryCell) {
    EXPECT_TRUE(Testing::holds(notesOn("a\tknows\tb\nb\tknows\tc\n"), "g:1: the ends are the col"));
    EXPECT_EQ(notesOn("from,to,weight\n1,2,3\n"), "");
    expectNoGraph("New York Boston\nLima San Jose\nParis Lyon\n",
                  "g:3: \"Paris Lyon\" has 2 cells");
    expectNoGraph("from,to\n1,2\n3,4\n5,6,7\n", "--format adjacency");
    EXPECT_EQ(outline("(0, 1) (0, 2) {}\n(0, 2) (1, 2) {'w': 3}\n", {GraphFormat::EdgeList}),
              "edges 3: (0, 1)-(0, 2) (0, 2)-(1, 2)");
    EXPECT_EQ(outline("1E+05 2\n100000 1e+12\n1000000000000 2\n"),
              "edges 3: 100000-2 100000-1000000000000 1000000000000-2");
}

TEST(EdgeList, AQuotedHeaderMovesOnlyOverRowNames) {
    EXPECT_EQ(outline("\"source\",\"target\"\n1,2,0.5\n3,4,0.5\n"), "edges 4: 1-2 3-4");
    for (const char* text : {"\"from\" \"to\"\n\"k\" \"l\" 0.5\n\"m\" \"n\" 0.5\n",
                             "\"from\",\"to\"\n\"k\",\"l\",\"1\"\n\"m\",\"n\",\"1\"\n",
                             "\"from\" \"to\"\n\"2\" \"k\" \"l\"\n\"5\" \"m\" \"n\"\n"}) {
        EXPECT_EQ(outline(text), "edges 4: k-l m-n") << text;
    }
}

TEST(EdgeList, TellsTheFirstEdgeFromWhatIsAboveIt) {
    EXPECT_EQ(outline("0 1 {'weight': 2}\n1 2\n3 4\n"), "edges 5: 0-1 1-2 3-4");
    EXPECT_EQ(outline("0 1 x\n1 2\n3 4\n", {GraphFormat::EdgeList}), "edges 5: 0-1 1-2 3-4");
    EXPECT_EQ(outline("k l\nc d 1\ne f 2\n", {GraphFormat::EdgeList}), "edges 6: k-l c-d e-f");
    expectNoGraph("k,l\nc,d,1\ne,f,2\n", "--format edges");
    EXPECT_EQ(outline("Details,,Values\ngene_a,gene_b,score\nk,l,0.9\nm,n,0.7\n"),
              "edges 4: k-l m-n");
    EXPECT_EQ(outline("dl n=4\nformat=edgelist1\ndata:\n1 2\n3 4\n"), "edges 4: 1-2 3-4");
    const std::string labelled = "1 alice\n2 bob\n3 carol\n1 2\n2 3\n";
    expectNoGraph(labelled, "--header 3");
    EXPECT_EQ(outline(labelled, {.text = {.headerLine = 3}}), "edges 3: 1-2 2-3");
}

TEST(EdgeList, KeepsEveryPartOfJoinedFiles) {
    EXPECT_EQ(outline("from,to\na,b\nfrom,to,km\nc,d,1\ne,f,1\n"), "edges 6: a-b c-d e-f");
    EXPECT_EQ(outline("from,to,km\na,b,1\nc,d,1\nfrom,to\ne,f\n"), "edges 6: a-b c-d e-f");
    expectNoGraph("from,to,km\na,b,1\nc,d,2\nkm,from,to\n1,e,f\n",
                  "g:4: \"km,from,to\" looks like");
    std::string text = "source,target\na,b\n";
    EXPECT_TRUE(Testing::holds(notesOn(text + "from,to\nc,d\n"), "g:3: took \"from,to\""));
    for (int i = 0; i < 1100; ++i) {
        text += "c,d\n";
    }
    EXPECT_TRUE(Testing::holds(notesOn(text + "from,to\nc,d\n"), "\"from\" is a vertex"));
}

TEST(EdgeList, KeepsNamesWholeOrSaysSo) {
    EXPECT_EQ(outline("1 2\n#WHY?\n3 4\n"), "edges 4: 1-2 3-4");
    EXPECT_EQ(outline("from,to\na,#WOW!\n#N/A,c\n", {.text = {.hasComments = false}}),
              "edges 2: a-#WOW!");
    EXPECT_TRUE(Testing::holds(notesOn("from,to\nA,Room # 1\nB,Room # 2\n"), "--no-comments"));
    EXPECT_EQ(parseGraph("from,to\na\x81,a\x8D\n", "g").ids.count, 2U);
    EXPECT_EQ(outline("\"from\" \"to\"\n\"a \\\"x\\\" b\" \"c\"\n\"C:\\\" \"e\"\n"),
              "edges 4: a \"x\" b-c C:\\-e");
}

TEST(EdgeList, TellsApartNamesOfAnyLengthByTheirLastByte) {
    std::string text = "from,to\n";
    std::set<std::string> names;
    for (std::size_t length = 0; length < 70; ++length) {
        const std::string stem(length, 'n');
        text += fmt::format("{0}a,{0}b\n\"{0}b\",{0}a\n", stem);
        names.insert({stem + "a", stem + "b"});
    }
    EXPECT_EQ(parseGraph(text, "g").ids.names, std::vector(names.begin(), names.end()));
}

TEST(EdgeList, SaysWhenAnIdMayHaveThousands) {
    const std::string text = "5 7\n1.000 2\n1 3\n";
    const GraphOptions comma{.text = {DecimalMark::Comma}};
    EXPECT_EQ(outline(text), "edges 5: 5-7 1-2 1-3");
    EXPECT_TRUE(Testing::holds(notesOn(text), "g:2: took the id \"1.000\""));
    EXPECT_TRUE(Testing::holds(notesOn(text, {GraphFormat::Adjacency}), "--decimal comma"));
    EXPECT_EQ(notesOn(text, {.text = {DecimalMark::Point}}), "");
    EXPECT_EQ(outline(text, comma), "edges 6: 5-7 1.000-2 1-3");
    const VertexIds ids = parseGraph(text, "g", comma).ids;
    EXPECT_EQ(ids.find("1.000"), 5U);
    EXPECT_EQ(ids.find("1.0"), 0U);

    const std::string floats = "1.0 1.000000\n0.000 1000.000\n1 1000\n";
    EXPECT_EQ(outline(floats), "edges 3: 1-1 0-1000 1-1000");
    EXPECT_EQ(notesOn(floats), "");
}

TEST(EdgeList, NamesTheFormatThatFits) {
    for (const char* text : {"1\t2,3\n2\t1\n4\t5,6\n", "from,to\n1,\"[2, 3]\"\n4,\"[5]\"\n",
                             "from,to\n1,2;3\n2,4\n", "a b;\nb c;\n", "a: b\nb: a\nc: d\n"}) {
        expectNoGraph(text, "--format adjacency");
    }
    EXPECT_TRUE(Testing::holds(notesOn("a\tb,c\nb\ta\nd\te\n"), "--format adjacency"));
    EXPECT_TRUE(Testing::holds(notesOn("A\tpp\tB\nC\tpp\tD\n"), "--format sif"));
    const std::string konect = "% sym positive\n1 2\n2 3 2\n3 4\n";
    EXPECT_EQ(outline(konect), "edges 4: 1-2 2-3 3-4");
    EXPECT_EQ(notesOn(konect).find("adjacency"), std::string::npos);
    EXPECT_TRUE(Testing::holds(notesOn("0 1 1 5\n1 0 2 6\n2 3 0 7\n4 5 1 0\n"), "--format edges"));
    EXPECT_EQ(outline("a,b,c,d\n0,1,0,0\n0,0,0,0\n0,0,0,1\n0,0,0,0\n", {.text = {.headerLine = 1}}),
              "matrix 4: a-b c-d");
}

TEST(GraphFormats, NeighboursAreReadFromListsAndSif) {
    for (const char* text :
         {"x\na b c\nc d\n", "x;;\na;b;c\nc;d;\n", "x:\na: b, c\nc: d\n",
          "node\tneighbours\nx\na\tb\tc\nc\td\n", "# n\nx\na -> b c\nc -> d\n"}) {
        EXPECT_EQ(outline(text, {GraphFormat::Adjacency}), "adjacency 5: a-b a-c c-d") << text;
    }
    EXPECT_EQ(outline("x y\na\tpp\tb\tc d\n", {GraphFormat::Sif}), "sif 4: a-b a-c d");
    EXPECT_EQ(outline("a pp b c\n", {GraphFormat::Sif}), "sif 3: a-b a-c");
    expectNoGraph("a pp\n", "no target", {GraphFormat::Sif});
    expectNoGraph("1\t2,3,4\n", "no single vertex", {GraphFormat::Adjacency});
}

TEST(GraphFormats, WhatIsNotFiniteIsNoEdgeOfAMatrix) {
    for (const char* text : {"0,2,,\n2,0,,\n,,0,\n,,,0\n", ",2,,\n2,,,\n,,,\n,,,\n",
                             "NA 2 inf nan\n2 NA -Inf NA\ninf -Inf NA 0\nnan NA 0 NA\n"}) {
        EXPECT_EQ(outline(text), "matrix 4: 0-1 1-0") << text;
    }
    EXPECT_EQ(outline("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 nan\n2 1 0\n"),
              "mtx 2: 2-1");
}

TEST(EdgeList, NumbersIdsInOrderHoweverSparseOrLong) {
    for (const std::int64_t spread : {3LL, 1LL << 50}) {
        for (const std::string prefix : {"", "v", "a-longer-name-"}) {
            std::string text;
            std::vector<std::string> ends;
            for (std::uint64_t i = 0; i < 4000; ++i) {
                ends.push_back(
                    prefix +
                    std::to_string((std::int64_t{philox(1, 0, i).word[0] % 3000} - 1500) * spread));
                text += ends.back() + (i % 2 == 0 ? " " : "\n");
            }
            const Graph graph = parseGraph(text, "g", {.text = {.headerLine = 0}});
            EXPECT_EQ(graph.ids.count, std::set(ends.begin(), ends.end()).size());
            EXPECT_TRUE(std::ranges::is_sorted(graph.ids.numbers) &&
                        std::ranges::is_sorted(graph.ids.names));
            for (std::size_t i = 0; i < 2000; ++i) {
                ASSERT_EQ(graph.ids.textOf(graph.edges.at(i).from), ends[2 * i]);
                ASSERT_EQ(graph.ids.textOf(graph.edges.at(i).to), ends[2 * i + 1]);
            }
        }
    }
}

TEST(GraphFormats, AreToldApartAndKeepIsolatedVertices) {
    EXPECT_EQ(outline("%%MatrixMarket matrix coordinate pattern symmetric\n% c\n4 4 2\n2 1\n3 3\n"),
              "mtx 4: 2-1 3-3");
    EXPECT_EQ(outline("%%MatrixMarket matrix array real symmetric\n2 2\n0\n1.5\n0e5\n"),
              "mtx 2: 2-1");
    EXPECT_EQ(outline("c x\np sp 4 2\na 1 2 9\na 2 3 9\n"), "dimacs 4: 1-2 2-3");
    EXPECT_EQ(outline("p edge 3 1\ne 1 2\ne 2 1\n"), "dimacs 3: 1-2 2-1");
    EXPECT_EQ(outline("% c\n5 1\n\n4\n\n2\n"), "metis 5: 2-4");
    EXPECT_EQ(outline("2 1 011 2\n8 9 2 7\n8 9 1 7\n"), "metis 2: 1-2");
    EXPECT_EQ(outline("3 3\n2 3\n1 3\n1 2\n"), "metis 3: 1-2 1-3 2-3");
    EXPECT_EQ(outline("3 3\n2 3\n1 3\n1 2\n", {GraphFormat::EdgeList}), "edges 3: 3-3 2-3 1-3 1-2");
    for (const char* text :
         {"0 1 0 0\n0 0 0 0\n0 0 0 1\n0 0 0 0\n", "4\n0,1,0,0\n0,0,0,0\n0,0,0,1.0\n0,0,0,0\n",
          "0,1,2,3\n0,1,0,0\n0,0,0,0\n0,0,0,1\n0,0,0,0\n",
          ",0,1,2,3\n0,0,7,0,0\n1,0,0,0,0\n2,0,0,0,7\n3,0,0,0,0\n"}) {
        EXPECT_EQ(outline(text), "matrix 4: 0-1 2-3") << text;
    }
    EXPECT_EQ(outline(",z,y,x\nz,0,1,0\ny,1,0,0\nx,0,0,0\n"), "matrix 3: z-y y-z");
    EXPECT_EQ(outline(",a,b,c\na,,1,\nb,1,,\nc,,,\n"), "matrix 3: a-b b-a");
    EXPECT_EQ(outline("  a b c\na - 1 0\nb 1 - 0\nc 0 0 -\n"), "matrix 3: a-b b-a");
    EXPECT_EQ(outline("2 1 0 0\n1 0 0 0\n0 0 0 0\n0 0 0 0\n"), "matrix 4: 0-0 0-1 1-0");
    EXPECT_EQ(outline("0 1\n1 0\n", {GraphFormat::Matrix}), "matrix 2: 0-1 1-0");
    EXPECT_EQ(outline("0 1 1\n1 2 1\n2 3 1\n"), "edges 4: 0-1 1-2 2-3");
    EXPECT_EQ(outline(formatNpy({{3, 3}, std::vector{0, 0, 1, 0, 0, 0, 0, 0, 0}})),
              "matrix 3: 0-2");
}

TEST(GraphFormats, SayWhereAFileIsBroken) {
    const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
    expectNoGraph(banner + "3 3 2\n1 2 1\n",
                  "g:3: the file is cut short: it ends after 1 of the 2");
    expectNoGraph(banner + "3 3 1\n1 2", "g:3: the entry has no value");
    expectNoGraph(banner + "3 3 1\n1 4 1\n", "g:3: vertex 4 is out of range");
    expectNoGraph(banner + "3 3 1\n0 1 1\n", "vertex 0 is out of range");
    expectNoGraph(banner + "3 3 1\n1 2 1\n1 3 1\n", "g:4: there are more entries");
    expectNoGraph(banner + "3 4 0\n", "square");
    expectNoGraph(banner + "9999999999 9999999999 0\n", "limit");
    expectNoGraph(banner + "3 3 999999999999999\n", "cut short");
    expectNoGraph(banner, "ends before");
    expectNoGraph("p sp 3 2\na 1 2 5\n", "cut short");
    expectNoGraph("p sp 3 1\na 1 x 5\n", "g:2: expected a vertex, and found \"x\"");
    expectNoGraph("400 760\n2 21\n1 3 22\n2 4 23\n3 5 24\n", "cut short");
    expectNoGraph("3 1\n2\n3\n\n", "both its ends", {GraphFormat::Metis});
    expectNoGraph("1 2\n2 3\n3",
                  "g:3: \"3\" has no column 2, and so is no edge; the file may be cut short");
    expectNoGraph("# Nodes: 3 Edges: 2\n1 2\n", "g:1: the file is cut short");
    expectNoGraph("% bip unweighted\n1 1\n", "bipartite");
    expectNoGraph("a,b\n\"c,d\n", "quote");
    expectNoGraph("0 1 0 0\n1 0 0 0\n", "cut short");
    expectNoGraph(",a,b,c\na,0,1,0\nb,1,0,0\n", "cut short");
    expectNoGraph(",a,b,c\na,0,1,0\nb,1,0,0\nc,0,0,0\nTotal,1,1,0\n", "g:5: a matrix of 3");
    expectNoGraph("0 5 0 0 0\n5 0 2 0 0\n0 2 0 0 7\n", "cut short");
    expectNoGraph(",a,,c\na,0,1,0\nb,1,0,0\nc,0,0,0\n", "g:3: the row is named");
    expectNoGraph("p edge 4 3\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", "both ways");
    expectNoGraph("p sp 30 2\na 1 2 7\na 3 2", "no weight");
    expectNoGraph(banner + "1 1 0\n", "for edge lists", {.from = "1", .to = "2"});
    expectNoGraph("0 1\n1 0\n", "--format");
    expectNoGraph("<?xml version=\"1.0\"?>\n", "XML");
    expectNoGraph("a,b\n1,2\n", "it has: a, b", {.from = "a", .to = "c"});
}

TEST(GraphFormats, AnyTextIsReadOrRefused) {
    constexpr std::string_view pieces[]{"0", "1",  "1",  "0",  "2", "3",  " ", " ", "\n", "\n",
                                        ",", "\t", "\r", "\"", "a", "p ", "#", "%", "-",  "."};
    std::size_t graphs = 0;
    for (std::uint64_t trial = 0; trial < 3000; ++trial) {
        std::string text;
        for (std::uint64_t i = 0; i < trial % 30; ++i) {
            text += pieces[philox(2, trial, i).word[0] % (trial % 7 < 3 ? 11 : std::size(pieces))];
        }
        try {
            const auto format = static_cast<GraphFormat>(trial / 2 % graphFormatNames.size());
            const Graph graph =
                parseGraph(text, "g", {trial % 2 == 0 ? std::nullopt : std::optional(format)});
            ASSERT_TRUE(std::ranges::all_of(graph.edges, [&](const Edge& edge) {
                return std::max(edge.from, edge.to) < graph.ids.count;
            }));
            ++graphs;
        } catch (const Error& error) {
            ASSERT_TRUE(std::string(error.what()).starts_with("g:")) << error.what();
        }
    }
    EXPECT_GT(graphs, 150U);
}

} // namespace
} // namespace GpuLab::Files
