from fitlint.catalog.entries import Attribute, Library, Meaning, Verb, each, statistics

LIBRARY = Library(
    packages=("torch",),
    names={
        **each(Meaning.MODEL, "Module Sequential"),
        **each(
            Meaning.SAME,
            "tensor as_tensor from_numpy Tensor FloatTensor LongTensor DoubleTensor Variable "
            "reshape squeeze unsqueeze",
        ),
        **statistics(mean="mean", median="median", spread="std var", minimum="min", maximum="max"),
        **each(Meaning.EXAMPLES, "TensorDataset"),
        **each(Meaning.BATCHES, "DataLoader"),
        **each(Meaning.SPLIT_BY_SIZES, "random_split"),
        **each(Meaning.TAKE, "Subset"),
        **each(Meaning.SAME, "SubsetRandomSampler"),
        **each(Meaning.CONCATENATE, "cat concat stack"),
        **each(Meaning.MAKE_UP, "zeros ones rand randn randperm arange linspace"),
        **each(Meaning.READ_OBJECT, "load"),
        **each(Meaning.SAVE, "save"),
    },
    methods={
        **each(
            Meaning.SAME,
            "to cpu cuda float double long int type detach clone unsqueeze permute contiguous",
        ),
        **each(Meaning.BACKPROPAGATE, "backward"),
    },
    attributes={"data": Attribute.VALUES},
    verbs={
        **dict.fromkeys(["to", "cpu", "cuda", "double", "eval", "train"], Verb.CONFIGURE),
        "forward": Verb.PREDICT,
    },
)
